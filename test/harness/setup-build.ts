import { execFileSync } from "node:child_process";

/** Tests load the kernel and the add-on from dist, which must never be older than the source. */
export function setup() {
  execFileSync(process.execPath, ["tools/build/bootstrap.js"], { stdio: "inherit" });
}

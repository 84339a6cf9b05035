import { fileURLToPath } from "node:url";
import { main as compile } from "assemblyscript/asc";

const ENTRY = fileURLToPath(new URL("../../src/classifier/wasm/kernel/kernel.ts", import.meta.url));
/** The kernel allocates nothing, so it needs neither a runtime nor any import. */
const FLAGS = ["-O3", "--noAssert", "--runtime", "stub", "--use", "abort=", "--enable", "simd"];

export async function buildKernel(outFile: string): Promise<void> {
  const { error, stderr } = await compile([ENTRY, "--outFile", outFile, ...FLAGS]);
  if (error) throw new Error(`The kernel does not compile:\n${stderr.toString()}`);
}

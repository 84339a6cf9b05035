import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Tracks "+pid" and "-pid" lines on stdin, and cleans up at end of input, which also follows a SIGKILL of its parent. */
const WATCHDOG = `
const running = new Set();
require("readline").createInterface(process.stdin)
  .on("line", (line) => running[line[0] === "+" ? "add" : "delete"](Number(line.slice(1))))
  .on("close", () => {
    for (const pid of running) try { process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL"); } catch {}
    require("fs").rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 10 });
  });`;

export interface ManagedProcess {
  child: ChildProcess;
  /** The lines of its standard output and error. */
  output: string[];
  exited: Promise<void>;
  hasExited(): boolean;
  /** Sends SIGKILL to its process group. */
  kill(): Promise<void>;
}

/** A temporary directory and the child processes that use it. Neither outlives this process. */
export class TempEnvironment {
  readonly directory: string;
  readonly #watchdog: ChildProcess;
  readonly #processes: ManagedProcess[] = [];

  constructor(name: string) {
    this.directory = mkdtempSync(join(tmpdir(), `lzspam-${name}-`));
    this.#watchdog = spawn(process.execPath, ["-e", WATCHDOG, this.directory], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.#watchdog.stdin?.on("error", () => {});
    this.#watchdog.unref();
  }

  spawn(command: string, args: string[], options?: SpawnOptions): ManagedProcess {
    const child = spawn(command, args, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const output: string[] = [];
    for (const stream of [child.stdout, child.stderr]) createInterface(stream).on("line", (line) => output.push(line));
    this.#watchdog.stdin?.write(`+${child.pid}\n`);

    let hasExited = false;
    const exited = once(child, "exit").then(() => {
      hasExited = true;
      killProcessGroup(child);
      this.#watchdog.stdin?.write(`-${child.pid}\n`);
    });
    const kill = () => {
      if (!hasExited) killProcessGroup(child);
      return exited;
    };
    const managedProcess = { child, output, exited, hasExited: () => hasExited, kill };
    this.#processes.push(managedProcess);
    return managedProcess;
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#processes.map((managedProcess) => managedProcess.kill()));
    if (this.#watchdog.exitCode !== null) return;
    this.#watchdog.ref();
    this.#watchdog.stdin?.end();
    await once(this.#watchdog, "exit");
  }
}

function killProcessGroup(child: ChildProcess): void {
  try {
    process.kill(-Number(child.pid), "SIGKILL");
  } catch {
    // The group is empty, or the system has no process groups.
    child.kill("SIGKILL");
  }
}

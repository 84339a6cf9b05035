import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { TempEnvironment } from "../../tools/thunderbird-driver/temp-environment.ts";
import { waitUntil } from "../../tools/thunderbird-driver/wait-until.ts";

export const SCREEN_SIZE = [1400, 900] as const;

/** An Xvfb display. Menus and popups do not open in headless mode. */
export class Screen {
  private constructor(readonly environment: Record<string, string>) {}

  static async start(tempEnvironment: TempEnvironment): Promise<Screen> {
    const flags = ["-displayfd", "1", "-screen", "0", `${SCREEN_SIZE.join("x")}x24`, "-nolisten", "tcp"];
    const { output } = tempEnvironment.spawn("Xvfb", flags);
    const displayNumber = await waitUntil("Xvfb to start", () => output.find((line) => /^\d+$/.test(line)));
    return new Screen({ DISPLAY: `:${displayNumber}`, GDK_BACKEND: "x11", MOZ_ENABLE_WAYLAND: "0" });
  }

  async capture(file: string): Promise<void> {
    await promisify(execFile)("import", ["-window", "root", file], { env: { ...process.env, ...this.environment } });
  }
}

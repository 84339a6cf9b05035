import { createSystemClock } from "../lib/clock.ts";
import { lazyAsync } from "../lib/lazy.ts";
import { createTaskRunner } from "../lib/worker-rpc.ts";
import { createDatabaseProvider } from "../storage/database.ts";
import { createEventPage } from "../thunderbird/event-page.ts";
import { createThunderbirdClient } from "../thunderbird/thunderbird-client.ts";
import { loadAddOnAssets } from "../workers/assets.ts";
import { createThunderbirdUi } from "./app-ui/thunderbird-ui.ts";
import { ParserClient } from "./parser-client.ts";
import type { Platform } from "./platform.ts";

export function createThunderbirdPlatform(): Platform {
  const clock = createSystemClock();
  return {
    clock,
    mailClient: createThunderbirdClient(clock),
    eventPage: createEventPage(),
    ui: createThunderbirdUi(),
    getDatabase: createDatabaseProvider(),
    parser: new ParserClient(),
    runTrainingTask: createTaskRunner("/training-worker.js"),
    getAssets: lazyAsync(loadAddOnAssets),
  };
}

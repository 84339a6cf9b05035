// Runs the tasks that process the whole store, so that they block neither filtering nor the window.
import { serveTasks } from "../lib/worker-rpc.ts";
import { createDatabaseProvider } from "../storage/database.ts";
import { createStores } from "../storage/stores.ts";
import { createTrainingTasks } from "./training/tasks.ts";

serveTasks(createTrainingTasks(createStores(createDatabaseProvider())));

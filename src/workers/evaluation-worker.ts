// Evaluates the stored examples off the options page's thread. It only reads them.
import { serveTasks } from "../lib/worker-rpc.ts";
import { crossValidate } from "./evaluation/cross-validation.ts";
import { rankTerms } from "./evaluation/rank-terms.ts";

const TASKS = { crossValidate, rankTerms };

export type EvaluationTasks = typeof TASKS;

serveTasks(TASKS);

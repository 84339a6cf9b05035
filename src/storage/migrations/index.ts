import { migrateToVersion1 } from "./version-1.ts";
import { migrateToVersion2 } from "./version-2.ts";

/** Element n upgrades database version n to n + 1. A new database runs all of them. */
export const MIGRATIONS = [migrateToVersion1, migrateToVersion2];

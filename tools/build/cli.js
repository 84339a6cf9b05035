// Runs the command line in a checkout: builds if needed, and resolves paths from the directory in which npm was run.
import "./bootstrap.js";

process.chdir(process.env.INIT_CWD ?? ".");
await import("../../dist/cli/main.js");

/** A required program is missing or does not start. The message tells the user what to do, so no stack is printed. */
export class SetupError extends Error {}

import { getSystemErrorMap } from "node:util";

/** Invalid user input. Its message is printed without a stack trace. */
export class InputError extends Error {}

/** Invalid command-line arguments. The usage text is printed too. */
export class UsageError extends InputError {}

/** Returns the message for an InputError or a failed system call. Rethrows any other error, which is a bug. */
export function formatUserError(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const { errno, path } = error as NodeJS.ErrnoException;
  const description = errno && getSystemErrorMap().get(errno)?.[1];
  if (!description) throw error;
  return path ? `${path}: ${description}` : description;
}

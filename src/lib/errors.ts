export function getErrorMessage(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}

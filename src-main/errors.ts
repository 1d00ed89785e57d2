/** A fault in the input or the request. Its message is written for the analyst, and is shown with no stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

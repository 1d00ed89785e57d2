import { getSystemErrorMap } from 'node:util';

/** A fault in the input or the request. Its message is written for the analyst, and is shown with no stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}

/** The system's own words for a failed call, such as "permission denied". */
export function systemCauseOf(error: unknown): string | undefined {
  if (!(error instanceof Error && 'syscall' in error)) return undefined;
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
}

const NO_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG'];

/** What to tell the analyst of an error that is no fault of the program, such as bad input or a full disk. */
export function userMessageOf(error: unknown): string | undefined {
  if (error instanceof UserError) return error.message;
  if (!(error instanceof Error && 'syscall' in error)) return undefined;
  const { code = '', path, dest } = error as NodeJS.ErrnoException & { dest?: string };
  const cause = systemCauseOf(error);
  // A copy's `path` is its source, which is not to blame.
  if (NO_ROOM.includes(code)) return `${dest ?? path ?? 'A file'} cannot be written: ${cause ?? 'the disk is full'}.`;
  return cause && path ? `${path}: ${cause}.` : error.message;
}

import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { messageOf, userMessageOf } from './errors.ts';
import { appFolder } from './home.ts';
import { RELEASE } from './program.ts';

/** A log past this size is put aside, in place of the one before it. */
const MAX_LOG_BYTES = 2 ** 20;

export const logPath = (): string => join(appFolder('log'), 'trihedral.log');

/** Adds an entry to the log, and says whether it could. Entries may name the analyst's files, so only they can read it. */
export function log(entry: unknown): boolean {
  const path = logPath();
  const heading = `${new Date().toISOString()} Trihedral ${RELEASE}, Node ${process.versions.node}, ${process.platform} ${process.arch}`;
  try {
    mkdirSync(appFolder('log'), { recursive: true });
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.old`);
    const text = typeof entry === 'string' ? entry : inspect(entry, { depth: 4 });
    appendFileSync(path, `${heading}\n${text}\n\n`, { mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

/** Logs an error that is the program's own fault, and returns what to tell the analyst. */
export function logFault(error: unknown): string {
  const details = log(error) ? `The details are in ${logPath()}.` : `The details could not be saved in ${logPath()}.`;
  return `Trihedral ran into a fault of its own (${messageOf(error).trim()}). ${details}`;
}

/** What to tell the analyst of any error. */
export const explain = (error: unknown): string => userMessageOf(error) ?? logFault(error);

/** For an error that a damaged file and a slip of the program's would both cause. Logs it, and returns words that say so. */
export function logDoubt(path: string, error: unknown): string {
  log(new Error(`${path} could not be read`, { cause: error }));
  return `if it is sound, the fault is Trihedral's, and is in ${logPath()}`;
}

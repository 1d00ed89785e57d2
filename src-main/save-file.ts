import { createReadStream, existsSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import writeFileAtomic from 'write-file-atomic';
import { UserError, userMessageOf } from './errors.ts';

const DATABASE_MARK = Buffer.from('SQLite format 3\0');

export async function startsWith(path: string, mark: Buffer): Promise<boolean> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return mark.equals(await buffer(createReadStream(path, { end: mark.length - 1 })));
}

/** For the command line, which has no dialog to ask in. */
export function refuseToReplace(path: string, overwrite = false): void {
  if (!overwrite && existsSync(path)) throw new UserError(`${path} exists. Choose another name, or add --overwrite.`);
}

/** Writes an export whole or not at all, and never over a project. */
export async function saveFile(path: string, content: string | Buffer): Promise<void> {
  if (await startsWith(path, DATABASE_MARK)) throw new UserError(`${path} is a project. Choose another name.`);
  try {
    await writeFileAtomic(path, content);
  } catch (error) {
    // Its own message would name the temporary file.
    throw new UserError(userMessageOf(Object.assign(error as Error, { path })) ?? String(error), { cause: error });
  }
}

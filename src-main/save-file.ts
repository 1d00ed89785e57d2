import { createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import writeFileAtomic from 'write-file-atomic';
import { UserError, userMessageOf } from './errors.ts';

const DATABASE_MARK = Buffer.from('SQLite format 3\0');

async function isProject(path: string): Promise<boolean> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return DATABASE_MARK.equals(await buffer(createReadStream(path, { end: DATABASE_MARK.length - 1 })));
}

/** Writes an export whole or not at all, and never over a project. */
export async function saveFile(path: string, content: string | Buffer): Promise<void> {
  if (await isProject(path)) throw new UserError(`${path} is a project. Choose another name.`);
  try {
    await writeFileAtomic(path, content);
  } catch (error) {
    // Its own message would name the temporary file.
    throw new UserError(userMessageOf(Object.assign(error as Error, { path })) ?? String(error), { cause: error });
  }
}

// The one way in which anything is written to a path that the analyst names.
import { accessSync, constants, createReadStream, realpathSync, statSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { systemCauseOf, UserError } from './errors.ts';

const DATABASE_MARK = Buffer.from('SQLite format 3\0');

/** What is still being written has this between its name and its process's id. */
const UNFINISHED = '.unfinished-';

export interface Output {
  /** Whether a file may be replaced. In the app, the dialog has asked already. */
  overwrite?: boolean;
  /** Otherwise a folder that is not there is taken for a mistyped name. */
  makeFolder?: boolean;
  /** Knows the imagery that the output was made from. */
  isSource?: (path: string) => boolean;
}

export async function startsWith(path: string, mark: Buffer): Promise<boolean> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  return mark.equals(await buffer(createReadStream(path, { end: mark.length - 1 })));
}

/** A failed call's own message would name a temporary file, or the image that was being copied. */
async function writing<Result>(path: string, write: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    const cause = systemCauseOf(error);
    throw cause ? new UserError(`${path} cannot be written: ${cause}.`, { cause: error }) : error;
  }
}

function checkFolderOf(path: string, makeFolder = false): void {
  const folder = dirname(resolve(path));
  const found = statSync(folder, { throwIfNoEntry: false });
  if (found?.isFile()) throw new UserError(`${folder} is a file, not a folder.`);
  if (!found && makeFolder && folder !== resolve(path)) checkFolderOf(folder, makeFolder);
  else accessSync(folder, constants.W_OK);
}

/** Refuses all that `saveFile` would. Long work calls it first, so that it is not lost to a wrong name. */
export function checkOutput(path: string, { overwrite = true, makeFolder, isSource }: Output = {}): Promise<void> {
  return writing(path, async () => {
    const refusal = (what: string): UserError => new UserError(`${path} is ${what}. Choose another name.`);
    const found = statSync(path, { throwIfNoEntry: false });
    if (found) {
      if (!found.isFile())
        throw refusal(found.isDirectory() ? 'a folder, and this makes one file' : 'not an ordinary file');
      if (await startsWith(path, DATABASE_MARK)) throw refusal('a project');
      if (isSource && [resolve(path), realpathSync(path)].some(isSource)) throw refusal('a source image');
      if (!overwrite) throw new UserError(`${path} exists. Choose another name, or add --overwrite.`);
      // Replacing a file needs no permission on the file itself, but whoever made it read-only meant it to stay.
      accessSync(path, constants.W_OK);
    }
    checkFolderOf(path, makeFolder);
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

const underWay = new Set<string>();

/** What a kill leaves is in plain sight, and goes with the next try. */
async function madeAside<Result>(given: string, make: (aside: string) => Promise<Result>): Promise<Result> {
  const path = resolve(given);
  const [folder, start] = [dirname(path), basename(path) + UNFINISHED];
  await mkdir(folder, { recursive: true });
  for (const name of await readdir(folder)) {
    const pid = name.startsWith(start) && /^\d+$/.exec(name.slice(start.length))?.[0];
    // In a container, each run may have the same id.
    const isLeft = pid && (Number(pid) === process.pid ? !underWay.has(join(folder, name)) : !isRunning(Number(pid)));
    if (isLeft) await rm(join(folder, name), { recursive: true, force: true });
  }
  const aside = join(folder, start + process.pid);
  await mkdir(aside);
  underWay.add(aside);
  try {
    return await make(join(aside, basename(path)));
  } catch (error) {
    // Worker threads know only the name that they were given.
    if (error instanceof UserError) error.message = error.message.replaceAll(aside, folder);
    throw error;
  } finally {
    await rm(aside, { recursive: true, force: true }).finally(() => underWay.delete(aside));
  }
}

/** Writes a file whole or not at all, and never over a project or a source image. */
export async function saveFile(path: string, content: string | Uint8Array, output?: Output): Promise<void> {
  await checkOutput(path, output);
  await writing(path, () => {
    // A file that is replaced keeps its permissions, and a link to it stays a link.
    const found = statSync(path, { throwIfNoEntry: false });
    const place = found ? realpathSync(path) : path;
    return madeAside(place, async (aside) => {
      await writeFile(aside, content, { flush: true, mode: found?.mode });
      await rename(aside, place);
    });
  });
}

/** For a new file that `write` makes by itself, as a database does. It replaces nothing. */
export function saveNewFile<Result>(path: string, write: (path: string) => Promise<Result>): Promise<Result> {
  const refuseIfThere = (): void => {
    if (statSync(path, { throwIfNoEntry: false })) throw new UserError(`${path} exists. Choose another name.`);
  };
  return writing(path, () => {
    refuseIfThere();
    checkFolderOf(path);
    return madeAside(path, async (aside) => {
      const result = await write(aside);
      {
        await using file = await open(aside, 'r+');
        await file.sync();
      }
      refuseIfThere();
      await rename(aside, path);
      return result;
    });
  });
}

/** A new folder, or an empty one, gets all that `fill` writes or nothing. */
export function saveFolder<Result>(path: string, fill: (folder: string) => Promise<Result>): Promise<Result> {
  return writing(path, async () => {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found && (!found.isDirectory() || (await readdir(path)).length > 0))
      throw new UserError(`${path} exists and is not an empty folder. Choose another name.`);
    const place = found ? realpathSync(path) : path;
    return madeAside(place, async (aside) => {
      await mkdir(aside);
      const result = await fill(aside);
      if (found) await rmdir(place);
      await rename(aside, place);
      return result;
    });
  });
}

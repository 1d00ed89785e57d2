// The files of a product, on disk or in a zip.
import { createReadStream, readdirSync, statSync, type Stats } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { messageOf, UserError } from '../../errors.ts';
import { type ImageFile, openFile } from '../formats/file.ts';
import { decodeText } from '../formats/text.ts';

/** Names and sizes, which cost no reading. */
export interface Listing {
  /** Empty where there is no such folder. */
  list(folder: string): string[];
  /** Undefined where there is no such file. */
  sizeOf(path: string): number | undefined;
}

export interface Files extends Listing {
  stream(path: string): Readable | Promise<Readable>;
  open(path: string): ImageFile | Promise<ImageFile>;
  /** Closes all that was opened. */
  close(): void;
}

/** Metadata takes ten times its size in memory while it is read. SNAP's is the largest, at a few tens of megabytes. */
const MAX_TEXT_BYTES = 64 * 2 ** 20;

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const DISK: Listing = {
  list(folder) {
    try {
      return readdirSync(folder);
    } catch {
      return [];
    }
  },
  sizeOf(path) {
    const stats = statsOf(path);
    return stats?.isFile() ? stats.size : undefined;
  },
};

export function diskFiles(): Files {
  const opened: ImageFile[] = [];
  return {
    ...DISK,
    stream: (path) => createReadStream(path),
    open: (path) => opened[opened.push(openFile(path)) - 1],
    close: () => opened.forEach((file) => file.close()),
  };
}

export const isIn = (listing: Listing, path: string): boolean => listing.sizeOf(path) !== undefined;

/** The path that a header gives for one of its product's files. */
export function namedIn(folder: string, name = ''): string {
  const path = join(folder, ...name.split(/[\\/]/));
  if (relative(folder, path).startsWith('..')) throw new UserError(`damaged: it names a file outside itself, ${name}`);
  return path;
}

/** Reads a file of metadata. A fault names that file. */
export async function parsed<Result>(
  files: Files,
  path: string,
  parse: (text: string) => Result,
  maxBytes = MAX_TEXT_BYTES,
): Promise<Result> {
  const size = files.sizeOf(path);
  if (size === undefined) throw new UserError(`its ${basename(path)} is missing`);
  if (size > maxBytes)
    throw new UserError(`too large: ${basename(path)} is over the limit of ${maxBytes / 2 ** 20} MiB`);
  const text = decodeText(await buffer(await files.stream(path)));
  try {
    return parse(text);
  } catch (error) {
    throw new UserError(`its ${basename(path)} cannot be read: ${messageOf(error)}`);
  }
}

export const textOf = (files: Files, path: string): Promise<string> => parsed(files, path, (text) => text);

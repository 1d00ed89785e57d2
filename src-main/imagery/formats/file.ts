import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { UserError } from '../../errors.ts';
import { checkMemory } from './limits.ts';

export interface ImageFile {
  path: string;
  size: number;
  read(offset: number, length: number): Buffer;
  /** Fills `target`, for callers that reuse their memory. */
  readInto(target: Uint8Array, offset: number): void;
  close(): void;
}

/** Refuses a file that ends before the byte at `end`. */
export function checkReaches({ size }: { size: number }, end: number): void {
  if (!(end <= size)) throw new UserError(`truncated: its header calls for ${end} bytes, but it has only ${size}`);
}

/** Reads are synchronous: they run on worker threads, and a window takes hundreds of them. */
export function openFile(path: string): ImageFile {
  // Without O_NONBLOCK, opening a named pipe waits for ever.
  let descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const stats = fstatSync(descriptor);
  const close = (): void => {
    if (descriptor >= 0) closeSync(descriptor);
    // The system hands the number to the next file that is opened.
    descriptor = -1;
  };
  if (!stats.isFile() || stats.size === 0) {
    close();
    if (stats.isFile()) throw new UserError('the file is empty');
    throw new UserError(stats.isDirectory() ? 'it is a folder, not an image file' : 'it is not an ordinary file');
  }

  return fileOf({ path, size: stats.size, close }, (target, offset) => {
    if (readSync(descriptor, target, 0, target.length, offset) < target.length) {
      throw new UserError('truncated since it was opened');
    }
  });
}

/** A run of another file's bytes, such as a member of an archive that is stored as it is. */
export function partOf(whole: ImageFile, start: number, size: number): ImageFile {
  checkReaches(whole, start + size);
  return fileOf({ ...whole, size }, (target, offset) => whole.readInto(target, start + offset));
}

function fileOf(file: Omit<ImageFile, 'read' | 'readInto'>, fill: ImageFile['readInto']): ImageFile {
  const readInto = (target: Uint8Array, offset: number): void => {
    checkReaches(file, offset + target.length);
    if (offset < 0) throw new UserError('damaged: its header points to before the start of the file');
    fill(target, offset);
  };
  const read = (offset: number, length: number): Buffer => {
    checkReaches(file, offset + length);
    checkMemory(length, 'a part that must be read at once');
    const bytes = Buffer.allocUnsafe(length);
    readInto(bytes, offset);
    return bytes;
  };
  return { ...file, read, readInto };
}

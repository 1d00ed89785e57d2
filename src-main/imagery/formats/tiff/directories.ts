import { GeoTIFF, type ImageFileDirectory } from 'geotiff';
import { UserError } from '../../../errors.ts';
import { checkReaches, type ImageFile } from '../file.ts';
import { checkMemory } from '../limits.ts';

export type Directory = ImageFileDirectory;
type TagName = Parameters<Directory['hasTag']>[0];

export const PHOTOMETRIC = { whiteIsZero: 0, blackIsZero: 1, rgb: 2, palette: 3, yCbCr: 6 };

/** An image, its overviews and their masks. It also ends a chain of directories that loops. */
const MAX_DIRECTORIES = 64;

/** The parser asks for up to this much more than it needs. */
const READ_AHEAD_BYTES = 2 ** 13;

/** Every tag has been loaded, not just those that geotiff's types say are. */
const valueIn = (directory: Directory, tag: TagName): unknown => directory.getValue(tag as never);

export function numbersIn(directory: Directory, tag: TagName): ArrayLike<number> {
  const value = valueIn(directory, tag) as number | ArrayLike<number> | undefined;
  return typeof value === 'number' ? [value] : (value ?? []);
}

export const numberIn = (directory: Directory, tag: TagName): number | undefined => numbersIn(directory, tag)[0];

export function textIn(directory: Directory, tag: TagName): string | undefined {
  const value = valueIn(directory, tag);
  const text = value instanceof Uint8Array ? Buffer.from(value).toString() : value;
  return typeof text === 'string' ? text.replaceAll('\0', '').trim() : undefined;
}

export async function readDirectories(file: ImageFile): Promise<Directory[]> {
  let bytesRead = 0;
  const slice = ({ offset, length }: { offset: number; length: number }): ArrayBufferLike => {
    checkReaches(file, offset + Math.max(1, length - READ_AHEAD_BYTES));
    checkMemory((bytesRead += length), 'its TIFF header');
    return new Uint8Array(file.read(offset, Math.min(length, file.size - offset))).buffer;
  };
  const source = { fetch: (slices: Parameters<typeof slice>[0][]) => Promise.resolve(slices.map(slice)) };
  try {
    const tiff = await GeoTIFF.fromSource(source as GeoTIFF['source']);
    // Arrays that geotiff loads later are taken as little-endian, whatever the file says.
    tiff.parser.eager = true;
    const directories: Directory[] = [];
    do directories.push(await tiff.requestIFD(directories.length));
    while (directories.at(-1)?.nextIFDByteOffset && directories.length < MAX_DIRECTORIES);
    return directories;
  } catch (error) {
    throw error instanceof RangeError ? new UserError('truncated or damaged: its TIFF header cannot be read') : error;
  }
}

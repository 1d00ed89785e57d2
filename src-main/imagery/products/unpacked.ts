// Deflated data can be read only from its start, so a zip's image is unpacked once into the app's cache, as a stream.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, statfs, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { sort } from 'd3-array';
import type { Entry } from 'yauzl';
import { digest } from '../../digest.ts';
import { systemCauseOf, UserError } from '../../errors.ts';
import { appFolder } from '../../home.ts';
import { DISK, statsOf } from './files.ts';

/** Both polarisations of two Sentinel-1 SLCs. No one image may be larger. */
const MAX_CACHE_BYTES = 16 * 2 ** 30;

const MAX_IDLE_MS = 7 * 24 * 3600 * 1000;

/** What is left free on the disk, for the project and everything else. */
const SPARE_BYTES = 2 ** 29;

const gibibytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GiB`;

/** Drops the files that were used longest ago. */
async function makeRoom(folder: string, wantedBytes: number): Promise<void> {
  const kept = DISK.list(folder).map((name) => ({ path: join(folder, name), stats: statsOf(join(folder, name)) }));
  let bytes = wantedBytes;
  for (const { path, stats } of sort(kept, (file) => -(file.stats?.mtimeMs ?? 0))) {
    bytes += stats?.size ?? 0;
    // Windows refuses to remove a file that is open.
    if (bytes > MAX_CACHE_BYTES || Date.now() - (stats?.mtimeMs ?? 0) > MAX_IDLE_MS)
      await rm(path).catch(() => undefined);
  }
}

async function checkRoom(folder: string, { fileName, uncompressedSize: size }: Entry): Promise<void> {
  const needs = `too large: ${basename(fileName)} takes ${gibibytes(size)} unpacked`;
  if (size > MAX_CACHE_BYTES)
    throw new UserError(`${needs}, over the limit of ${gibibytes(MAX_CACHE_BYTES)}. Unpack the archive yourself`);
  await makeRoom(folder, size);
  const { bavail, bsize } = await statfs(folder);
  if (size + Math.min(size, SPARE_BYTES) > bavail * bsize)
    throw new UserError(`${needs}, and ${folder} has only ${gibibytes(bavail * bsize)} free`);
}

/** The path of a member's bytes. */
export async function unpacked(entry: Entry, stream: () => Readable | Promise<Readable>): Promise<string> {
  const folder = join(appFolder('cache'), 'unpacked');
  const path = join(folder, digest([entry.fileName, entry.crc32, entry.compressedSize, entry.uncompressedSize].join()));
  if (DISK.sizeOf(path) === entry.uncompressedSize) {
    await utimes(path, new Date(), new Date());
    return path;
  }
  // They are the user's scenes, so no other user may read them.
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await checkRoom(folder, entry);

  async function* checked(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let checksum = 0;
    for await (const chunk of chunks) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new UserError(`damaged: ${basename(entry.fileName)} fails its checksum`);
  }
  // Another thread may be unpacking the same member.
  const partial = `${path}-${randomUUID()}`;
  try {
    await pipeline(await stream(), checked, createWriteStream(partial, { highWaterMark: 2 ** 20 }));
    if (DISK.sizeOf(path) !== entry.uncompressedSize) await rename(partial, path);
    return path;
  } catch (error) {
    const isOfCache = (error as NodeJS.ErrnoException).syscall === 'write';
    throw isOfCache ? new UserError(`it cannot be unpacked into ${folder}: ${systemCauseOf(error)}`) : error;
  } finally {
    await rm(partial, { force: true });
  }
}

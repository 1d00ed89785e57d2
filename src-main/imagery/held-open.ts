import { LRUCache } from 'lru-cache';
import type { ReadOptions } from '../../src-preload/shared/terms.ts';
import { openRaster, UnreadableImage } from './open.ts';
import type { Raster } from './raster.ts';
import { identityOf, stampOf } from './stamp.ts';

export interface RasterSource {
  path: string;
  options?: ReadOptions;
  /** What `stampOf` gave when the work began. Pixels of any other state of the file are refused. */
  stamp?: string;
}

/** An open file holds memory, and on Windows cannot be moved. */
const IDLE_MS = 15_000;

const held = new LRUCache<string, Raster>({
  max: 1,
  ttl: IDLE_MS,
  ttlAutopurge: true,
  dispose: (raster) => void raster.close(),
});

function checkUnchanged({ path, stamp }: RasterSource): void {
  if (stamp === undefined) return;
  const now = stampOf(path);
  if (now !== stamp)
    throw new UnreadableImage(path, now ? 'it changed on disk while it was open' : 'it is no longer there');
}

/**
 * Lends a worker task the raster that its thread read last, or opens it, so that a run of tasks on one scene parses the
 * file once. A thread runs one task at a time.
 */
export async function withRaster<Result>(
  source: RasterSource,
  work: (raster: Raster) => Result | Promise<Result>,
): Promise<Result> {
  checkUnchanged(source);
  const { path, options } = source;
  const key = JSON.stringify([path, options, identityOf(path)]);
  const raster = held.get(key) ?? (await openRaster(path, options));
  // It does not expire while it is in use.
  held.set(key, raster, { ttl: 0 });
  try {
    return await work(raster);
  } finally {
    held.set(key, raster);
    checkUnchanged(source);
  }
}

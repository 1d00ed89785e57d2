import { LRUCache } from 'lru-cache';
import { statSync } from 'node:fs';
import type { ReadOptions } from '../../src-preload/terms.ts';
import { openRaster } from './open.ts';
import type { Raster } from './raster.ts';

export interface RasterSource {
  path: string;
  options?: ReadOptions;
}

/** An open file holds memory, and on Windows cannot be moved. */
const IDLE_MS = 15_000;

const held = new LRUCache<string, Raster>({
  max: 1,
  ttl: IDLE_MS,
  ttlAutopurge: true,
  dispose: (raster) => void raster.close(),
});

/**
 * Lends a worker task the raster that its thread read last, or opens it, so that a run of tasks on one scene parses the
 * file once. A thread runs one task at a time.
 */
export async function withRaster<Result>(
  { path, options }: RasterSource,
  work: (raster: Raster) => Result | Promise<Result>,
): Promise<Result> {
  const file = statSync(path, { throwIfNoEntry: false });
  const key = JSON.stringify([path, options, file?.ino, file?.size, file?.mtimeMs]);
  const raster = held.get(key) ?? (await openRaster(path, options));
  // It does not expire while it is in use.
  held.set(key, raster, { ttl: 0 });
  try {
    return await work(raster);
  } finally {
    held.set(key, raster);
  }
}

// Overviews are kept in the app's cache, never beside a scene. Each build has a folder of its own, so that two running
// apps do not write over each other.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { appFolder } from '../../home.ts';

/** Overviews take an eighth of a byte for each pixel, so this holds those of 35 Sentinel-1 scenes. */
const MAX_CACHE_BYTES = 2 * 2 ** 30;

const COMPLETE = 'complete';

const cacheFolder = (): string => join(appFolder('cache'), 'overviews');

function foldersOf(keyStart: string): string[] {
  // They are pictures of the user's scenes, so no other user may read them.
  mkdirSync(cacheFolder(), { recursive: true, mode: 0o700 });
  return readdirSync(cacheFolder(), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name.startsWith(keyStart))
    .map(({ name }) => join(cacheFolder(), name));
}

export function discard(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

/** The folder that holds finished overviews for this key, or else a new empty one. */
export function overviewFolder(key: string): { folder: string; complete: boolean } {
  const folder = foldersOf(key).find((candidate) => existsSync(join(candidate, COMPLETE)));
  if (!folder) return { folder: mkdtempSync(join(cacheFolder(), `${key}-`)), complete: false };
  utimesSync(folder, new Date(), new Date());
  return { folder, complete: true };
}

/** Also drops the overviews that were used longest ago, until the cache is within its size. These ones always stay. */
export function markComplete(folder: string, maxBytes = MAX_CACHE_BYTES): void {
  writeFileSync(join(folder, COMPLETE), '');
  const newestFirst = foldersOf('').sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  let bytes = 0;
  for (const kept of new Set([folder, ...newestFirst])) {
    bytes += sum(readdirSync(kept), (name) => statSync(join(kept, name)).size);
    if (bytes > maxBytes && kept !== folder) discard(kept);
  }
}

export function discardOverviews(keyStart: string): void {
  foldersOf(keyStart).forEach(discard);
}

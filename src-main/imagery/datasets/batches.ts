// Shares an import's reading out among threads.
import { statSync } from 'node:fs';
import { sort, sum } from 'd3-array';
import type { LabelledBox } from '../annotations/annotation.ts';
import { regionAround } from '../chip.ts';
import type { ImportItem } from './plan.ts';

/** What a thread reads, and one transaction saves, at a time: 128 chips of the usual size. */
const USUAL_CHIP_PIXELS = 128 ** 2;
const BATCH_PIXELS = 128 * USUAL_CHIP_PIXELS;

/** A scene is decoded once for all its chips, unless together they have more pixels than this. */
const MAX_PIECE_PIXELS = 1024 * USUAL_CHIP_PIXELS;

const pixelsOfChip = ({ box }: LabelledBox): number => regionAround(box).width ** 2;

/** Runs of consecutive items, each of which ends once it weighs `limit`. */
function* runsOf<Item>(items: Item[], limit: number, weightOf: (item: Item) => number): Generator<Item[]> {
  let [start, weight] = [0, 0];
  for (const [index, item] of items.entries()) {
    weight += weightOf(item);
    if (weight < limit && index < items.length - 1) continue;
    yield items.slice(start, index + 1);
    [start, weight] = [index + 1, 0];
  }
}

/** A crowded scene is cut from the top down, so that its pieces share few strips or tiles. */
function piecesOf(item: ImportItem): ImportItem[] {
  if (!item.objects || sum(item.objects, pixelsOfChip) <= MAX_PIECE_PIXELS) return [item];
  const downwards = sort(item.objects, ({ box }) => box[1]);
  const runs = [...runsOf(downwards, MAX_PIECE_PIXELS, pixelsOfChip)];
  return runs.map((objects) => ({ ...item, objects, detections: objects === runs[0] ? item.detections : [] }));
}

/** Stands in for the size of a chip that has not been opened. A fault is left for its reader to name. */
function bytesIn(path: string): number {
  try {
    const stats = statSync(path);
    // A folder is a vendor's whole product.
    return stats.isDirectory() ? BATCH_PIXELS : stats.size;
  } catch {
    return 0;
  }
}

export function batchesOfWork(items: ImportItem[]): ImportItem[][] {
  const pixelsOf = ({ path, objects = [] }: ImportItem): number =>
    sum(objects, pixelsOfChip) || Math.max(USUAL_CHIP_PIXELS, bytesIn(path));
  return [...runsOf(items.flatMap(piecesOf), BATCH_PIXELS, pixelsOf)];
}

import { group } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { warpOf, type Frame } from '../../preprocess/frame.ts';

/** Enough for fast products, and few enough that memory stays flat. */
const BATCH_CHIPS = 256;

/** A result for each chip, from batches of chips that each of the frames warps alike. */
export function inAlikeBatches<Result>(chips: Chip[], frames: Frame[], work: (batch: Chip[]) => Result[]): Result[] {
  const results: Result[] = [];
  const distinct = [...new Map(frames.map((frame) => [JSON.stringify(frame), frame])).values()];
  const alike = group(chips.keys(), (i) => JSON.stringify(distinct.map((frame) => warpOf(chips[i].geometry, frame))));
  for (const indices of alike.values()) {
    for (let first = 0; first < indices.length; first += BATCH_CHIPS) {
      const batch = indices.slice(first, first + BATCH_CHIPS);
      work(batch.map((i) => chips[i])).forEach((result, i) => (results[batch[i]] = result));
    }
  }
  return results;
}

/** Frames that shrink a chip by about the same power of 2 share this number. */
export const octaveOf = (chip: Chip, frame: Frame): number =>
  Math.round(Math.log2(warpOf(chip.geometry, frame).crossRange));

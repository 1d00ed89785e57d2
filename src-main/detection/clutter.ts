// The level and the spread of the background, from order statistics, which bright neighbours do not disturb.
import type { Region } from '../imagery/raster.ts';
import type { Grid } from './cells.ts';

/** Cells along the side of a block, the unit whose mean and deviation are ranked. */
const BLOCK_CELLS = 8;

/** Blocks along the side of a patch, within which the clutter is taken to be the same. */
const PATCH_BLOCKS = 2;
export const PATCH_CELLS = PATCH_BLOCKS * BLOCK_CELLS;

/** Blocks along the side of a window. An object that fills most of one becomes its own clutter. */
const WINDOW_BLOCKS = 8;

/** No cell that is further than this from a patch has a say in its clutter. */
export const CLUTTER_REACH_CELLS = WINDOW_BLOCKS * BLOCK_CELLS;

/** The rank of the block that speaks for a window. Targets only ever add brightness, so it is below the median. */
const RANK = 0.3;

/** One target and its shadow seldom fill a fifth of a window. */
const BUSY_RANK = 0.8;

/** A block or window with less data than this says nothing. */
const MIN_VALID_SHARE = 0.25;

/** One value of each for every patch. */
export interface Clutter {
  level: Grid;
  spread: Grid;
  /** The spread of the busier blocks: a little above `spread` on open ground or sea, and far above it in a town. */
  busySpread: Grid;
}

/**
 * Of all the windows that touch a patch's centre, the highest level and spread count ("greatest of"), so that the
 * bright side of a coast, a field or the scene's border raises no alarms.
 */
export function estimateClutter(cells: Grid): Clutter {
  const { means, deviations } = blockMoments(cells);
  const [levels] = rankWindows(means, [RANK]);
  const [spreads, busySpreads] = rankWindows(deviations, [RANK, BUSY_RANK]);
  return { level: rankAround(levels, 1), spread: rankAround(spreads, 1), busySpread: rankAround(busySpreads, 0.5) };
}

function blockMoments({ width, height, values }: Grid): { means: Grid; deviations: Grid } {
  const size = { width: Math.ceil(width / BLOCK_CELLS), height: Math.ceil(height / BLOCK_CELLS) };
  const means = new Float32Array(size.width * size.height);
  const deviations = new Float32Array(means.length);
  for (let top = 0, block = 0; top < height; top += BLOCK_CELLS) {
    const rows = Math.min(BLOCK_CELLS, height - top);
    for (let left = 0; left < width; left += BLOCK_CELLS, block++) {
      const columns = Math.min(BLOCK_CELLS, width - left);
      let count = 0;
      let sum = 0;
      let squares = 0;
      for (let y = top; y < top + rows; y++) {
        for (let i = y * width + left, end = i + columns; i < end; i++) {
          const value = values[i];
          if (Number.isNaN(value)) continue;
          count++;
          sum += value;
          squares += value * value;
        }
      }
      const mean = count >= MIN_VALID_SHARE * rows * columns ? sum / count : NaN;
      means[block] = mean;
      deviations[block] = Math.sqrt(Math.max(squares / count - mean * mean, 0));
    }
  }
  return { means: { ...size, values: means }, deviations: { ...size, values: deviations } };
}

const WINDOW_PATCHES = WINDOW_BLOCKS / PATCH_BLOCKS;

/** The values at some ranks, from 0 to 1, in a square of a grid. NaN where too few of its values are known. */
function ranked(grid: Grid, square: Region, ranks: number[], sample: Float32Array, minCount: number): number[] {
  let count = 0;
  for (let y = square.y; y < square.y + square.height; y++) {
    for (let k = y * grid.width + square.x, end = k + square.width; k < end; k++) {
      if (!Number.isNaN(grid.values[k])) sample[count++] = grid.values[k];
    }
  }
  sample.subarray(0, count).sort();
  return ranks.map((rank) => (count >= minCount ? sample[Math.round(rank * (count - 1))] : NaN));
}

/** A grid for each rank. Window (i, j) ends at the centre of patch (i, j). One that would leave the grid is moved inside. */
function rankWindows(blocks: Grid, ranks: number[]): Grid[] {
  const width = Math.ceil(blocks.width / PATCH_BLOCKS) + WINDOW_PATCHES;
  const height = Math.ceil(blocks.height / PATCH_BLOCKS) + WINDOW_PATCHES;
  const size = { width: Math.min(WINDOW_BLOCKS, blocks.width), height: Math.min(WINDOW_BLOCKS, blocks.height) };
  const start = (patch: number, extent: number): number =>
    Math.max(Math.min((patch + 0.5) * PATCH_BLOCKS, extent) - WINDOW_BLOCKS, 0);

  const grids = ranks.map(() => ({ width, height, values: new Float32Array(width * height) }));
  const sample = new Float32Array(size.width * size.height);
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) {
      const window = { x: start(i, blocks.width), y: start(j, blocks.height), width: size.width, height: size.height };
      ranked(blocks, window, ranks, sample, MIN_VALID_SHARE * sample.length).forEach(
        (value, k) => (grids[k].values[j * width + i] = value),
      );
    }
  }
  return grids;
}

/** For each patch, the value at a rank among the windows that touch its centre. */
function rankAround(windows: Grid, rank: number): Grid {
  const [width, height] = [windows.width - WINDOW_PATCHES, windows.height - WINDOW_PATCHES];
  const side = WINDOW_PATCHES + 1;
  const sample = new Float32Array(side ** 2);
  const values = new Float32Array(width * height).map((_, patch) => {
    const touching = { x: patch % width, y: Math.floor(patch / width), width: side, height: side };
    return ranked(windows, touching, [rank], sample, 1)[0];
  });
  return { width, height, values };
}

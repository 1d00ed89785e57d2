// The level and the spread of the background, from order statistics, which bright neighbours do not disturb.
import { cross, median, range } from 'd3-array';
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

/**
 * Targets that stand close together roughen their ground, but leave most of it as dark as it was. So where calm ground
 * nearby is within this factor of the level, the spread is at most this many times that ground's.
 */
const CROWD = { level: 1.5, spread: 1.5 };

/** One value of each for every patch. */
export interface Clutter {
  level: Grid;
  spread: Grid;
  /** The spread of the busier blocks: a little above `spread` on open ground or sea, and far above it in a town. */
  busySpreadOf(patch: number): number;
}

/**
 * Of all the windows that touch a patch's centre, the highest level and spread count ("greatest of"), so that the
 * bright side of a coast, a field or the scene's border raises no alarms. Below `blackLevel`, a picture shows no ground.
 */
export function estimateClutter(cells: Grid, blackLevel: number): Clutter {
  const { means, deviations } = blockMoments(cells);
  const [levels] = rankWindows(means, [RANK]);
  const [spreads, busySpreads] = rankWindows(deviations, [RANK, BUSY_RANK]);
  const [level, spread] = [greatestAround(levels), greatestAround(spreads)];
  spread.values.forEach((greatest, patch) => {
    if (level.values[patch] < blackLevel) return;
    spread.values[patch] = Math.min(
      greatest,
      CROWD.spread * calmestAround(spreads, levels, patch, level.values[patch] / CROWD.level),
    );
  });
  return {
    level,
    spread,
    busySpreadOf: (patch) => medianAround(busySpreads, patch),
  };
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

/** A grid for each rank. Window (i, j) ends at the centre of patch (i, j). One that would leave the grid is moved inside. */
function rankWindows(blocks: Grid, ranks: number[]): Grid[] {
  const width = Math.ceil(blocks.width / PATCH_BLOCKS) + WINDOW_PATCHES;
  const height = Math.ceil(blocks.height / PATCH_BLOCKS) + WINDOW_PATCHES;
  const columns = Math.min(WINDOW_BLOCKS, blocks.width);
  const rows = Math.min(WINDOW_BLOCKS, blocks.height);
  const start = (patch: number, extent: number): number =>
    Math.max(Math.min((patch + 0.5) * PATCH_BLOCKS, extent) - WINDOW_BLOCKS, 0);

  const grids = ranks.map(() => ({ width, height, values: new Float32Array(width * height).fill(NaN) }));
  const sample = new Float32Array(columns * rows);
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) {
      const corner = start(j, blocks.height) * blocks.width + start(i, blocks.width);
      let count = 0;
      for (let y = 0; y < rows; y++) {
        for (let k = corner + y * blocks.width, end = k + columns; k < end; k++) {
          if (!Number.isNaN(blocks.values[k])) sample[count++] = blocks.values[k];
        }
      }
      if (count < MIN_VALID_SHARE * sample.length) continue;
      sample.fill(Infinity, count).sort();
      for (let k = 0; k < ranks.length; k++)
        grids[k].values[j * width + i] = sample[Math.round(ranks[k] * (count - 1))];
    }
  }
  return grids;
}

function greatestAround(windows: Grid): Grid {
  const width = windows.width - WINDOW_PATCHES;
  const height = windows.height - WINDOW_PATCHES;
  const values = new Float32Array(width * height);
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) {
      let greatest = NaN;
      for (let y = j; y <= j + WINDOW_PATCHES; y++) {
        for (let x = i; x <= i + WINDOW_PATCHES; x++) {
          const value = windows.values[y * windows.width + x];
          if (value > greatest || Number.isNaN(greatest)) greatest = value;
        }
      }
      values[j * width + i] = greatest;
    }
  }
  return { width, height, values };
}

/** The least spread of those windows about a patch that reach a level. */
function calmestAround(spreads: Grid, levels: Grid, patch: number, minLevel: number): number {
  const { width } = spreads;
  const corner = Math.floor(patch / (width - WINDOW_PATCHES)) * width + (patch % (width - WINDOW_PATCHES));
  let least = Infinity;
  for (let row = 0; row <= WINDOW_PATCHES; row++) {
    for (let i = corner + row * width, last = i + WINDOW_PATCHES; i <= last; i++)
      if (levels.values[i] >= minLevel && spreads.values[i] < least) least = spreads.values[i];
  }
  return least;
}

function medianAround({ width, values }: Grid, patch: number): number {
  const across = width - WINDOW_PATCHES;
  const corner = Math.floor(patch / across) * width + (patch % across);
  const steps = range(WINDOW_PATCHES + 1);
  return median(cross(steps, steps, (down, right) => values[corner + down * width + right])) ?? NaN;
}

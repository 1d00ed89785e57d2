// Evens out ground that is brighter in one part of a chip than in another, as at the edge of a field or a coast.
// Left alone, the brighter part would be taken for the target, and the darker for its shadow.
import { blur2 } from 'd3-array';
import type { Chip } from '../imagery/chip.ts';
import { warpOf, type Frame } from './frame.ts';
import { histogramOf, LEVEL_COUNT, levelsOf, NODATA, RankCurve, type Levels } from './levels.ts';

/** The ground's brightness is a median over cells of this side, so many each way that a target does not sway it. */
const CELL_SIDE = 8;
const MEDIAN_REACH = 3;

/** Ground counts as even while the ranks of its brightness stay this near to the middle one. */
const EVEN_RANKS = 0.15;

/** The level that ground is brought to. It leaves room for returns six times as bright. */
const GROUND_LEVEL = 40;

const amplitudeAt = (rank: number): number => Math.sqrt(-Math.log(1 - rank));
const ranks = new RankCurve((rank) => rank);

/** Each cell's mean rank. Nodata counts as the middle rank. */
function cellRanks({ width, values }: Levels, rankOf: Float32Array, columns: number, rows: number): Float32Array {
  const cells = new Float32Array(columns * rows);
  for (let y = 0; y < rows * CELL_SIDE; y += 2) {
    const first = Math.floor(y / CELL_SIDE) * columns;
    for (let column = 0, at = y * width; column < columns; column++) {
      let sum = 0;
      for (const end = at + CELL_SIDE; at < end; at++) sum += rankOf[values[at]];
      cells[first + column] += sum / (CELL_SIDE ** 2 / 2);
    }
  }
  return cells;
}

/** The running median of each row. It transposes too, so that two calls do both axes. */
function mediansTransposed(cells: Float32Array, columns: number, rows: number): Float32Array {
  const medians = new Float32Array(cells.length);
  const run = new Float32Array(2 * MEDIAN_REACH + 1);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      for (let i = 0; i < run.length; i++) {
        const mirrored = columns - 1 - Math.abs(columns - 1 - Math.abs(column + i - MEDIAN_REACH));
        const value = cells[row * columns + mirrored];
        let slot = i;
        for (; slot > 0 && run[slot - 1] > value; slot--) run[slot] = run[slot - 1];
        run[slot] = value;
      }
      medians[column * rows + row] = run[MEDIAN_REACH];
    }
  }
  return medians;
}

const cellsIn = (pixels: number): number => Math.floor(pixels / CELL_SIDE);

/** The rank of the ground's brightness in each cell, or nothing where the chip is too small to tell. */
function groundOf(levels: Levels, rankOf: Float32Array): Float32Array | undefined {
  const [columns, rows] = [cellsIn(levels.width), cellsIn(levels.height)];
  if (Math.min(columns, rows) <= 2 * MEDIAN_REACH) return undefined;
  const cells = cellRanks(levels, rankOf.fill(1 / 2, NODATA), columns, rows);
  const ground = mediansTransposed(mediansTransposed(cells, columns, rows), rows, columns);
  blur2({ data: ground, width: columns, height: rows }, 1);
  return ground;
}

const wholeHistogramOf = (levels: Levels): Uint32Array => histogramOf(levels, 0, 0, Infinity);

export function liesUnevenly(chip: Chip, frame: Frame): boolean {
  const levels = levelsOf(chip, warpOf(chip.geometry, frame));
  const ground = groundOf(levels, ranks.table(wholeHistogramOf(levels)));
  return ground?.some((rank) => Math.abs(rank - 1 / 2) > EVEN_RANKS) ?? false;
}

/** Divides the amplitudes that the levels' ranks imply by those of the ground about them, in place. */
export function evenOut(levels: Levels): void {
  const { width, height, values } = levels;
  const [columns, rows] = [cellsIn(width), cellsIn(height)];
  const counts = wholeHistogramOf(levels);
  const rankOf = ranks.table(counts);
  const ground = groundOf(levels, rankOf);
  if (!ground) return;

  const amplitudes = rankOf.map(amplitudeAt);
  const gains = ground.map((rank) => GROUND_LEVEL / amplitudeAt(rank));
  const peak = counts.findLastIndex(Boolean);
  // Pixels that were clipped stay level with each other.
  amplitudes[peak] = Infinity;
  const between = (pixel: number, cells: number): number =>
    Math.min(Math.max((pixel + 0.5) / CELL_SIDE - 0.5, 0), cells - 1.001);
  const rowGains = new Float32Array(columns);
  for (let y = 0; y < height; y++) {
    const v = between(y, rows);
    for (let column = 0, at = Math.floor(v) * columns; column < columns; column++, at++) {
      rowGains[column] = gains[at] + (v % 1) * (gains[at + columns] - gains[at]);
    }
    for (let x = 0, at = y * width; x < width; x++, at++) {
      if (values[at] === NODATA) continue;
      const u = between(x, columns);
      const column = Math.floor(u);
      const gain = rowGains[column] + (u - column) * (rowGains[column + 1] - rowGains[column]);
      values[at] = Math.min(gain * amplitudes[values[at]], LEVEL_COUNT - 1);
    }
  }
}

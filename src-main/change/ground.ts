// The ground of two passes, drawn north up on one grid without its targets, and correlated at every offset.
import { blur2, median, range } from 'd3-array';
import { distance, plus, type GroundGrid } from '../../src-preload/shared/ground-grid.ts';
import { boxAround, cornersOf } from '../../src-preload/shared/oriented-box.ts';
import type { Point } from '../../src-preload/shared/terms.ts';
import type { Raster } from '../imagery/raster.ts';
import { OFFSETS_A_SIDE, REACH_CELLS } from './register.ts';
import { forEachPixel } from './sample.ts';
import type { Spot } from './spots.ts';

export const PATCH_CELLS = 160;

/** Enough looks to quiet the speckle. */
const SAMPLES_A_CELL_SIDE = 4;
/** What is wider than this, in cells, would match at every offset. */
const TREND_RADIUS = 6;
/** In median deviations. No one bright thing may carry the match. */
const CLIP = 5;
/** Fewer cells in common say nothing. */
const LEAST_CELLS = 400;
const DEVIATIONS_A_MEDIAN_DEVIATION = 1.4826;

export interface PatchRequest {
  middle: Point;
  cellM: number;
  /** Left out, since they come and go. */
  objects: Pick<Spot, 'at' | 'lengthM'>[];
}

/** Log amplitude less its trend, in rows from south to north. Zero stands for no data. */
export async function groundPatch(raster: Raster, grid: GroundGrid, request: PatchRequest): Promise<Float32Array> {
  const { middle, cellM, objects } = request;
  const corner = plus(middle, [cellM, cellM], -PATCH_CELLS / 2);
  const [levels, weights] = range(2).map(() => new Float32Array(PATCH_CELLS ** 2));
  const square = cornersOf([...corner, ...plus(corner, [cellM, cellM], PATCH_CELLS)]);
  const box = boxAround(square.map((point) => grid.toPixel(point)));
  await forEachPixel(raster, grid, box, cellM / SAMPLES_A_CELL_SIDE, (east, north, amplitude) => {
    const [x, y] = [Math.floor((east - corner[0]) / cellM), Math.floor((north - corner[1]) / cellM)];
    if (x < 0 || y < 0 || x >= PATCH_CELLS || y >= PATCH_CELLS || !(amplitude > 0)) return;
    levels[y * PATCH_CELLS + x] += amplitude;
    weights[y * PATCH_CELLS + x]++;
  });

  for (const { at, lengthM } of objects) {
    const [u, v] = plus(at, corner, -1).map((metres) => metres / cellM - 0.5);
    const radius = (0.5 * lengthM) / cellM + 1;
    for (let y = Math.max(Math.ceil(v - radius), 0); y <= Math.min(v + radius, PATCH_CELLS - 1); y++) {
      for (let x = Math.max(Math.ceil(u - radius), 0); x <= Math.min(u + radius, PATCH_CELLS - 1); x++)
        if (distance([x, y], [u, v]) <= radius) weights[y * PATCH_CELLS + x] = 0;
    }
  }

  const [logs, known] = [levels.map((sum, i) => (weights[i] ? Math.log(sum / weights[i]) : 0)), weights.map(Math.sign)];
  const [trend, share] = [logs, known].map(
    (data) => blur2({ data: data.slice(), width: PATCH_CELLS }, TREND_RADIUS).data,
  );
  const detail = logs.map((log, i) => (known[i] ? log - trend[i] / share[i] : 0));
  const limit = CLIP * (median(detail, (value, i) => (known[i] ? Math.abs(value) : undefined)) ?? 0);
  return detail.map((value) => (limit > 0 ? Math.min(Math.max(value / limit, -1), 1) : 0));
}

/** The z-score of each offset among all of them, in rows from south to north. Nothing where the passes barely meet. */
export function correlateGround(patches: [before: Float32Array, after: Float32Array][]): Float32Array | undefined {
  const [products, counts] = range(2).map(() => new Float32Array(OFFSETS_A_SIDE ** 2));
  for (const [before, after] of patches) {
    for (let index = 0; index < products.length; index++) {
      const [dx, dy] = [(index % OFFSETS_A_SIDE) - REACH_CELLS, Math.floor(index / OFFSETS_A_SIDE) - REACH_CELLS];
      let [product, count] = [0, 0];
      for (let y = Math.max(0, -dy); y < Math.min(PATCH_CELLS, PATCH_CELLS - dy); y++) {
        const [end, lead] = [y * PATCH_CELLS + Math.min(PATCH_CELLS, PATCH_CELLS - dx), dy * PATCH_CELLS + dx];
        for (let i = y * PATCH_CELLS + Math.max(0, -dx); i < end; i++) {
          const one = before[i] * after[i + lead];
          product += one;
          if (one !== 0) count++;
        }
      }
      products[index] += product;
      counts[index] += count;
    }
  }
  if (median(counts)! < LEAST_CELLS) return undefined;
  const scores = products.map((product, index) => product / Math.sqrt(Math.max(counts[index], LEAST_CELLS)));
  const middle = median(scores)!;
  const deviation = DEVIATIONS_A_MEDIAN_DEVIATION * median(scores, (score) => Math.abs(score - middle))!;
  return deviation > 0 ? scores.map((score) => (score - middle) / deviation) : undefined;
}

// A scene as the network sees it: resampled, and over the mean amplitude about each place. So neither the gain nor the
// way in which samples are stored makes a difference, and a pixel's code is the same in every window that holds it.
import type { Box } from '../../../src-preload/shared/terms.ts';
import { amplitudeOf, type Samples, type Size } from '../../imagery/pixels.ts';
import type { Raster } from '../../imagery/raster.ts';
import { grown, intersectionOf } from '../../../src-preload/shared/boxes.ts';
import type { Zoom } from './sampling.ts';

/** A code is this many times log(1 + amplitude / level), which reaches 55 dB over the level in a byte. */
export const CODES_PER_NEPER = 40;

/** The level is the mean of the blocks within this reach: wide enough that a target hardly raises it. */
const BLOCK_PX = 32;
const REACH_BLOCKS = 4;

/** What is read at a time. */
const BAND_PIXELS = 2 ** 22;

const STEPS_PER_LEVEL = 128;
const CODE_OF = Uint8Array.from({ length: Math.expm1(255 / CODES_PER_NEPER) * STEPS_PER_LEVEL }, (_, step) =>
  Math.round(CODES_PER_NEPER * Math.log1p((step + 0.5) / STEPS_PER_LEVEL)),
);

export interface View extends Size {
  /** Row by row. Nodata, and what lies outside the scene, is 0. */
  codes: Uint8Array;
}

export const zoomedSize = ({ width, height }: Size, zoom: Zoom): Size => ({
  width: Math.max(Math.round(width * zoom.x), 1),
  height: Math.max(Math.round(height * zoom.y), 1),
});

/** For each resampled pixel along an axis: the first of `count` scene pixels that make it, and their weights. */
interface Taps {
  count: number;
  firsts: Int32Array;
  weights: Float32Array;
}

/** A triangular filter, which widens as the scene shrinks so that every pixel counts. */
function tapsOf(from: number, to: number, zoom: number, extent: number): Taps {
  const reach = Math.max(1 / zoom, 1);
  const count = zoom === 1 ? 1 : Math.min(Math.ceil(2 * reach), extent);
  const taps = { count, firsts: new Int32Array(to - from), weights: new Float32Array((to - from) * count) };
  for (let index = 0; index < to - from; index++) {
    const centre = Math.min((from + index + 0.5) / zoom - 0.5, extent - 1);
    const first = (taps.firsts[index] = Math.min(Math.max(Math.floor(centre - reach) + 1, 0), extent - count));
    const weights = taps.weights.subarray(index * count, (index + 1) * count);
    let total = 0;
    for (let tap = 0; tap < count; tap++)
      total += weights[tap] = Math.max(1 - Math.abs(first + tap - centre) / reach, 0);
    for (let tap = 0; tap < count; tap++) weights[tap] /= total;
  }
  return taps;
}

async function readAmplitude(raster: Raster, ...region: Parameters<Raster['read']>): Promise<Samples> {
  const [pixels, { scale = 'amplitude' }] = [await raster.read(...region), raster.info.geometry];
  if (!(pixels.values instanceof Float32Array) && scale === 'amplitude' && !pixels.imaginary) return pixels.values;
  const amplitude = amplitudeOf(pixels, scale);
  for (let i = 0; i < amplitude.length; i++) if (!(amplitude[i] > 0 && amplitude[i] < Infinity)) amplitude[i] = 0;
  return amplitude;
}

function addRow(sums: Float32Array, values: Samples, start: number, weight: number): void {
  for (let x = 0; x < sums.length; x++) sums[x] += weight * values[start + x];
}

function resampleRow(row: Float32Array, { count, firsts, weights }: Taps, resampled: Float32Array): void {
  for (let x = 0, k = 0; x < resampled.length; x++) {
    let sum = 0;
    for (let i = firsts[x] - firsts[0], end = i + count; i < end; i++) sum += weights[k++] * row[i];
    resampled[x] = sum;
  }
}

/** The amplitude in a window of the zoomed scene, which is read a band at a time. */
async function resampled(raster: Raster, zoom: Zoom, [x0, y0, x1, y1]: Box): Promise<Float32Array> {
  const [across, down] = [tapsOf(x0, x1, zoom.x, raster.info.width), tapsOf(y0, y1, zoom.y, raster.info.height)];
  const [x, width] = [across.firsts[0], across.firsts.at(-1)! + across.count - across.firsts[0]];
  const [values, sums] = [new Float32Array((x1 - x0) * (y1 - y0)), new Float32Array(width)];
  const bandRows = Math.ceil((BAND_PIXELS / width) * zoom.y);
  for (let top = 0; top < y1 - y0; top += bandRows) {
    const [y, bottom] = [down.firsts[top], Math.min(top + bandRows, y1 - y0)];
    const band = await readAmplitude(raster, { x, y, width, height: down.firsts[bottom - 1] + down.count - y });
    for (let row = top; row < bottom; row++) {
      sums.fill(0);
      for (let tap = 0; tap < down.count; tap++)
        addRow(sums, band, (down.firsts[row] + tap - y) * width, down.weights[row * down.count + tap]);
      resampleRow(sums, across, values.subarray(row * (x1 - x0), (row + 1) * (x1 - x0)));
    }
  }
  return values;
}

/** [rows, columns] of blocks: one over the mean amplitude about each. Blocks with no return at all do not count. */
function gainsOf(values: Float32Array, width: number, height: number): Float64Array[] {
  const blocks = (): Float64Array[] =>
    Array.from({ length: Math.ceil(height / BLOCK_PX) }, () => new Float64Array(Math.ceil(width / BLOCK_PX)));
  const [sums, counts] = [blocks(), blocks()];
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / BLOCK_PX);
    for (let left = 0, column = 0; left < width; left += BLOCK_PX, column++) {
      const count = Math.min(BLOCK_PX, width - left);
      let sum = 0;
      for (let i = y * width + left, end = i + count; i < end; i++) sum += values[i];
      sums[row][column] += sum;
      if (sum > 0) counts[row][column] += count;
    }
  }
  const totalAbout = (grid: Float64Array[], row: number, column: number): number => {
    let total = 0;
    for (let y = Math.max(row - REACH_BLOCKS, 0); y <= row + REACH_BLOCKS && y < grid.length; y++) {
      for (let x = Math.max(column - REACH_BLOCKS, 0); x <= column + REACH_BLOCKS && x < grid[y].length; x++)
        total += grid[y][x];
    }
    return total;
  };
  return sums.map((line, row) =>
    line.map((_, column) => totalAbout(counts, row, column) / totalAbout(sums, row, column) || 0),
  );
}

/** The block whose centre comes before a pixel's, the next one, and how far the pixel is on the way there. */
function between(pixel: number, blocks: number): [number, number, number] {
  const place = Math.min(Math.max((pixel + 0.5) / BLOCK_PX - 0.5, 0), blocks - 1);
  return [Math.floor(place), Math.ceil(place), place % 1];
}

/** A window of the zoomed scene. It starts inside the scene, on a multiple of 32, and may end outside. */
export async function readView(raster: Raster, zoom: Zoom, window: Box): Promise<View> {
  const size = zoomedSize(raster.info, zoom);
  const read = intersectionOf(grown(window, (REACH_BLOCKS + 1) * BLOCK_PX), [0, 0, size.width, size.height]);
  const [values, stride] = [await resampled(raster, zoom, read), read[2] - read[0]];
  const gains = gainsOf(values, stride, read[3] - read[1]);

  const [width, height] = [window[2] - window[0], window[3] - window[1]];
  const [left, top] = [window[0] - read[0], window[1] - read[1]];
  const [columns, rows] = [Math.min(width, size.width - window[0]), Math.min(height, size.height - window[1])];
  const places = Array.from({ length: columns }, (_, x) => between(left + x, gains[0].length));
  const alongRows = gains.map((line) =>
    Float32Array.from(
      places,
      ([before, after, share]) => STEPS_PER_LEVEL * ((1 - share) * line[before] + share * line[after]),
    ),
  );
  const codes = new Uint8Array(width * height);
  for (let y = 0; y < rows; y++) {
    const [before, after, share] = between(top + y, gains.length);
    const [above, below] = [alongRows[before], alongRows[after]];
    for (let x = 0, i = (top + y) * stride + left; x < columns; x++, i++) {
      const step = values[i] * (above[x] + share * (below[x] - above[x]));
      codes[y * width + x] = step < CODE_OF.length ? CODE_OF[step | 0] : 255;
    }
  }
  return { width, height, codes };
}

// What a chip is known again by, whatever its gain, stretch or file format: everything here depends on ranks alone.
import type { Pixels } from '../imagery/pixels.ts';

/** The middle of a chip is seen as this many cells each way, of 2 × 2 pixels. */
export const GRID = 48;

/** Each of a signature's two constellations has this many landmarks. */
export const CONSTELLATION = 8;

/** The column and row of a landmark that a plain chip lacks. */
export const NO_LANDMARK = 255;

/** Landmarks are placed to this many steps a cell, so that a shift by one pixel keeps their distances. */
export const STEP_BITS = 2;
export const STEPS = 1 << STEP_BITS;

/** With fewer cells than this, unrelated chips can agree by chance. */
export const MIN_CELLS = 144;

/** Texture is stored in steps of this share of the range of ranks. */
const TEXTURE_STEP = 1 / 250;

export const TEXTURE_BYTES = GRID * GRID + 4;

export interface Signature {
  /** Columns and rows in turn: of the brightest spots, then of the darkest. A stretch may clip either, but not both. */
  landmarks: Uint8Array;
  /** The band-passed ranks of GRID × GRID cells, then the cells that the chip covers as x0, y0, x1, y1. */
  texture: Int8Array;
}

const SIDE = 2 * GRID;
const NODATA = 0xffff;
const levels = new Uint16Array(SIDE * SIDE);
const counts = new Uint16Array(NODATA + 1);
const [rankOf, brightnessOf] = [new Float32Array(NODATA + 1), new Float32Array(NODATA + 1)];
const [cells, coarse] = [new Float32Array(GRID * GRID), new Float32Array(GRID * GRID)];
const scratch = new Float32Array(SIDE * GRID);
const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A float's leading 16 bits, turned so that they sort as the floats do. */
function levelOf(value: number): number {
  if (Number.isNaN(value)) return NODATA;
  float[0] = value;
  return (floatBits[0] ^ ((floatBits[0] >> 31) | 0x80000000)) >>> 16;
}

type Bounds = [x0: number, y0: number, x1: number, y1: number];

/** Fills `levels` with the chip's middle, and returns the pixels of it that the chip covers. */
function readLevels({ width, height, values, imaginary }: Pixels): Bounds {
  const [left, top] = [(width - SIDE) >> 1, (height - SIDE) >> 1];
  const [x0, y0] = [Math.max(-left, 0), Math.max(-top, 0)];
  const [x1, y1] = [Math.min(width - left, SIDE), Math.min(height - top, SIDE)];
  for (let y = y0; y < y1; y++) {
    const from = (y + top) * width + left;
    if (values instanceof Uint8Array && !imaginary) levels.set(values.subarray(from + x0, from + x1), y * SIDE + x0);
    else {
      for (let x = x0; x < x1; x++) {
        const value = values[from + x];
        levels[y * SIDE + x] = levelOf(imaginary ? value * value + imaginary[from + x] ** 2 : value);
      }
    }
  }
  return [x0, y0, x1, y1];
}

/** The whole cells inside any padding, whose edge all padded chips would have in common. */
function cellsWithin([x0, y0, x1, y1]: Bounds): Bounds {
  const isFlat = (first: number, step: number, length: number): boolean => {
    for (let i = 1; i < length; i++) if (levels[first + i * step] !== levels[first]) return false;
    return true;
  };
  while (y0 < y1 && isFlat(y0 * SIDE + x0, 1, x1 - x0)) y0++;
  while (y0 < y1 && isFlat((y1 - 1) * SIDE + x0, 1, x1 - x0)) y1--;
  while (x0 < x1 && isFlat(y0 * SIDE + x0, SIDE, y1 - y0)) x0++;
  while (x0 < x1 && isFlat(y0 * SIDE + x1 - 1, SIDE, y1 - y0)) x1--;
  return [(x0 + 1) >> 1, (y0 + 1) >> 1, x1 >> 1, y1 >> 1];
}

/** Fills `rankOf` with each level's rank from 0 to 1, and `brightnessOf` with the same on a scale that favours the top. */
function rankLevels([x0, y0, x1, y1]: Bounds): void {
  let [low, high] = [NODATA, 0];
  for (let y = 2 * y0; y < 2 * y1; y++) {
    for (let i = y * SIDE + 2 * x0; i < y * SIDE + 2 * x1; i++) {
      const level = levels[i];
      counts[level]++;
      if (level < low) low = level;
      if (level > high && level !== NODATA) high = level;
    }
  }
  const total = 4 * (x1 - x0) * (y1 - y0) - counts[NODATA];
  for (let level = low, below = 0; level <= high; level++) {
    if (counts[level] === 0) continue;
    rankOf[level] = (below + counts[level] / 2) / total;
    brightnessOf[level] = 1 / Math.sqrt(Math.sqrt(1.002 - rankOf[level]));
    below += counts[level];
    counts[level] = 0;
  }
  [counts[NODATA], rankOf[NODATA], brightnessOf[NODATA]] = [0, 0.5, 1];
}

/** Fills `cells` with the levels' values, through a binomial filter: a plain mean of 2 × 2 would alias. */
function decimate(valueOf: Float32Array, [x0, y0, x1, y1]: Bounds): void {
  for (let y = 2 * y0; y < 2 * y1; y++) {
    const last = y * SIDE + 2 * x1 - 2;
    let i = y * SIDE + 2 * x0;
    let c = valueOf[levels[i]];
    let d = valueOf[levels[i + 1]];
    for (let x = x0, a = d, b = c; x < x1; x++, i += 2) {
      const e = i < last ? valueOf[levels[i + 2]] : d;
      const f = i < last ? valueOf[levels[i + 3]] : c;
      scratch[y * GRID + x] = a + f + 5 * (b + e) + 10 * (c + d);
      a = c;
      b = d;
      c = e;
      d = f;
    }
  }
  for (let y = y0; y < y1; y++) {
    const [c, d] = [2 * y * GRID, (2 * y + 1) * GRID];
    const [a, b] = y > y0 ? [c - 2 * GRID, c - GRID] : [d, c];
    const [e, f] = y < y1 - 1 ? [d + GRID, d + 2 * GRID] : [d, c];
    for (let x = x0; x < x1; x++) {
      const outer = scratch[a + x] + scratch[f + x] + 5 * (scratch[b + x] + scratch[e + x]);
      cells[y * GRID + x] = (outer + 10 * (scratch[c + x] + scratch[d + x])) / 1024;
    }
  }
}

/** The running mean of five along one row or column, whose ends are repeated. */
function meanAlong(from: Float32Array, to: Float32Array, first: number, last: number, step: number): void {
  let total = 3 * from[first] + from[Math.min(first + step, last)] + from[Math.min(first + 2 * step, last)];
  for (let i = first; i <= last; i += step) {
    to[i] = total / 5;
    total += from[Math.min(i + 3 * step, last)] - from[Math.max(i - 2 * step, first)];
  }
}

/** Where between −0.5 and 0.5 a parabola through three samples peaks. */
export const peakOffset = (before: number, at: number, after: number): number =>
  Math.min(Math.max((after - before) / (2 * Math.max(2 * at - before - after, 1e-9)), -0.5), 0.5);

/** Writes the highest local maxima of `cells` as columns and rows, in reading order. */
function findLandmarks([x0, y0, x1, y1]: Bounds, landmarks: Uint8Array): void {
  const peaks: number[] = [];
  let least = -Infinity;
  for (let y = y0 + 1; y < y1 - 1; y++) {
    for (let i = y * GRID + x0 + 1; i < y * GRID + x1 - 1; i++) {
      const value = cells[i];
      if (value <= least || value <= cells[i - 1] || value < cells[i + 1]) continue;
      if (value <= Math.max(cells[i - GRID - 1], cells[i - GRID], cells[i - GRID + 1])) continue;
      if (value < Math.max(cells[i + GRID - 1], cells[i + GRID], cells[i + GRID + 1])) continue;
      let place = Math.min(peaks.length, CONSTELLATION - 1);
      for (; place > 0 && cells[peaks[place - 1]] < value; place--) peaks[place] = peaks[place - 1];
      peaks[place] = i;
      if (peaks.length === CONSTELLATION) least = cells[peaks[CONSTELLATION - 1]];
    }
  }
  peaks.sort((a, b) => a - b);
  peaks.forEach((cell, index) => {
    landmarks[2 * index] = Math.round(
      STEPS * ((cell % GRID) + peakOffset(cells[cell - 1], cells[cell], cells[cell + 1])),
    );
    landmarks[2 * index + 1] = Math.round(
      STEPS * (Math.floor(cell / GRID) + peakOffset(cells[cell - GRID], cells[cell], cells[cell + GRID])),
    );
  });
}

/** A blank or tiny chip gets no landmarks, and so is like no other. */
export function signatureOf(chip: Pixels): Signature {
  const landmarks = new Uint8Array(4 * CONSTELLATION).fill(NO_LANDMARK);
  const texture = new Int8Array(TEXTURE_BYTES);
  const bounds = cellsWithin(readLevels(chip));
  const [x0, y0, x1, y1] = bounds;
  if (x1 <= x0 || (x1 - x0) * (y1 - y0) < MIN_CELLS) return { landmarks, texture };

  rankLevels(bounds);
  decimate(brightnessOf, bounds);
  findLandmarks(bounds, landmarks);
  decimate(rankOf, bounds);
  // What is coarser than five cells is left out: any target on any ground has much the same.
  for (let y = y0; y < y1; y++) meanAlong(cells, scratch, y * GRID + x0, y * GRID + x1 - 1, 1);
  for (let x = x0; x < x1; x++) meanAlong(scratch, coarse, y0 * GRID + x, (y1 - 1) * GRID + x, GRID);
  for (let y = y0; y < y1; y++) {
    for (let i = y * GRID + x0; i < y * GRID + x1; i++) {
      texture[i] = Math.min(Math.max((cells[i] - coarse[i]) / TEXTURE_STEP, -127), 127);
      cells[i] = -cells[i];
    }
  }
  findLandmarks(bounds, landmarks.subarray(2 * CONSTELLATION));
  texture.set(bounds, GRID * GRID);
  return { landmarks, texture };
}

/** The correlation of two textures where they overlap, with cell (x, y) of `one` on (x + dx, y + dy) of `other`. */
export function correlationAt(one: Int8Array, other: Int8Array, dx: number, dy: number): number {
  const end = GRID * GRID;
  const [x0, y0] = [Math.max(one[end], other[end] - dx), Math.max(one[end + 1], other[end + 1] - dy)];
  const [x1, y1] = [Math.min(one[end + 2], other[end + 2] - dx), Math.min(one[end + 3], other[end + 3] - dy)];
  if (x1 <= x0 || (x1 - x0) * (y1 - y0) < MIN_CELLS) return 0;
  const offset = dy * GRID + dx;
  let [product, oneEnergy, otherEnergy] = [0, 0, 0];
  for (let y = y0; y < y1; y++) {
    for (let i = y * GRID + x0, last = y * GRID + x1; i < last; i++) {
      const a = one[i];
      const b = other[i + offset];
      product = (product + a * b) | 0;
      oneEnergy = (oneEnergy + a * a) | 0;
      otherEnergy = (otherEnergy + b * b) | 0;
    }
  }
  return product / (Math.sqrt(oneEnergy * otherEnergy) || 1);
}

// Finds the few chips that each chip may repeat, by geometric hashing of their landmarks, without comparing all pairs.
import { CONSTELLATION, GRID, NO_LANDMARK, STEPS } from './signature.ts';

/** Cuts that are farther apart than this many cells are about different objects, even where they share pixels. */
const MAX_SHIFT = 12;

/** Only so many of the latest chips with one triangle are looked at, so that time grows linearly. */
const MAX_SCANNED = 48;

/** A triangle, and at least one more landmark, must coincide. */
const MIN_COINCIDENT = 4;
const MAX_SHORTLIST = 24;

const LANDMARKS = 2 * CONSTELLATION;

/** Four numbers for each pair: a chip, an earlier chip, and the shift in x and y. Each chip's likeliest come first. */
export type Shortlist = Int32Array;

const inCells = (steps: number): number => Math.floor(steps / STEPS + 0.5);

/** Calls `visit` with the shape of each triangle in either constellation, and with its first corner's landmark. */
function forTriangles(landmarks: Uint8Array, chip: number, visit: (shape: number, corner: number) => void): void {
  for (let kind = 0; kind < 2; kind++) {
    const first = chip * LANDMARKS + kind * CONSTELLATION;
    let end = first + CONSTELLATION;
    while (end > first && landmarks[2 * end - 2] === NO_LANDMARK) end--;
    const side = (from: number, to: number): number =>
      inCells(landmarks[2 * to + 1] - landmarks[2 * from + 1]) * 2 * GRID +
      inCells(landmarks[2 * to] - landmarks[2 * from]);
    for (let a = first; a < end; a++) {
      for (let b = a + 1; b < end; b++) {
        const base = (kind << 28) + (side(a, b) << 14);
        for (let c = b + 1; c < end; c++) visit(base + side(a, c), a);
      }
    }
  }
}

/** The shortlists of the chips from `firstNew` on. `landmarks` holds those of all chips, one after another. */
export function shortlistOf(landmarks: Uint8Array, firstNew: number): Shortlist {
  const count = landmarks.length / (2 * LANDMARKS);
  const bits = Math.min(Math.ceil(Math.log2(count + 1)) + 7, 23);
  const bucketOf = (shape: number): number => Math.imul(shape, 0x9e3779b1) >>> (32 - bits);
  // Each bucket's start in `corners`, and its end so far.
  const spans = new Int32Array(2 * 2 ** bits);
  for (let chip = 0; chip < count; chip++) forTriangles(landmarks, chip, (shape) => spans[2 * bucketOf(shape)]++);
  let total = 0;
  for (let i = 0; i < spans.length; i += 2) {
    const size = spans[i];
    spans[i] = spans[i + 1] = total;
    total += size;
  }
  const corners = new Int32Array(total);

  // Which of the two constellations of the chip in hand has a landmark within one cell, with room for any shift.
  const wide = GRID + 2 * MAX_SHIFT;
  const near = new Uint8Array(wide * wide);
  const cells = Int16Array.from({ length: count * LANDMARKS }, (_, i) =>
    landmarks[2 * i] === NO_LANDMARK
      ? 0
      : (inCells(landmarks[2 * i + 1]) + MAX_SHIFT) * wide + inCells(landmarks[2 * i]) + MAX_SHIFT,
  );
  const bestOf = new Int32Array(count);
  const found: number[] = [];
  const pairs: number[] = [];
  let chip = 0;

  const tryCorner = (corner: number, otherCorner: number): void => {
    const dx = inCells(landmarks[2 * otherCorner] - landmarks[2 * corner]);
    const dy = inCells(landmarks[2 * otherCorner + 1] - landmarks[2 * corner + 1]);
    const other = (otherCorner / LANDMARKS) | 0;
    if (Math.abs(dx) > MAX_SHIFT || Math.abs(dy) > MAX_SHIFT || other === chip) return;
    let coincident = 0;
    for (let i = 0; i < LANDMARKS; i++) {
      const cell = cells[other * LANDMARKS + i];
      if (cell > 0) coincident += (near[cell - dy * wide - dx] >> (i < CONSTELLATION ? 0 : 1)) & 1;
    }
    if (coincident < MIN_COINCIDENT) return;
    if (bestOf[other] === 0) found.push(other);
    bestOf[other] = Math.max(bestOf[other], (coincident << 16) | ((dy + MAX_SHIFT) << 8) | (dx + MAX_SHIFT));
  };
  const lookUpAndAdd = (shape: number, corner: number): void => {
    const bucket = 2 * bucketOf(shape);
    const end = spans[bucket + 1]++;
    corners[end] = corner;
    if (chip < firstNew) return;
    for (let i = Math.max(spans[bucket], end - MAX_SCANNED); i < end; i++) tryCorner(corner, corners[i]);
  };

  for (; chip < count; chip++) {
    if (chip >= firstNew) near.fill(0);
    for (let i = 0; i < LANDMARKS && chip >= firstNew; i++) {
      const cell = cells[chip * LANDMARKS + i];
      if (cell === 0) continue;
      for (let row = cell - wide; row <= cell + wide; row += wide) {
        for (let at = row - 1; at <= row + 1; at++) near[at] |= i < CONSTELLATION ? 1 : 2;
      }
    }
    forTriangles(landmarks, chip, lookUpAndAdd);
    for (const other of found.sort((a, b) => bestOf[b] - bestOf[a]).slice(0, MAX_SHORTLIST)) {
      pairs.push(chip, other, (bestOf[other] & 0xff) - MAX_SHIFT, ((bestOf[other] >> 8) & 0xff) - MAX_SHIFT);
    }
    for (const other of found.splice(0)) bestOf[other] = 0;
  }
  return Int32Array.from(pairs);
}

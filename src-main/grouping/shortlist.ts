// Finds the few chips that each chip may repeat, by geometric hashing of their landmarks, without comparing all pairs.
import { CONSTELLATION, GRID, NO_LANDMARK, STEP_BITS, STEPS } from './signature.ts';

/** Cuts that are farther apart than this many cells are about different objects, even where they share pixels. */
const MAX_SHIFT = 12;

/** Only so many of the latest chips with one triangle are looked at, so that time grows linearly. */
const MAX_SCANNED = 32;

/** A triangle, and at least one more landmark, must coincide. */
const MIN_COINCIDENT = 4;
const MAX_SHORTLIST = 24;

const LANDMARKS = 2 * CONSTELLATION;

/** Four numbers for each pair: a chip, an earlier chip, and the shift in x and y. Each chip's likeliest come first. */
export type Shortlist = Int32Array;

/** The grid with room about it for any shift, and a last band in which no landmark falls. */
const WIDE = GRID + 2 * MAX_SHIFT;
const NOWHERE = (WIDE + MAX_SHIFT + 1) * WIDE;

const inCells = (steps: number): number => (steps + (STEPS >> 1)) >> STEP_BITS;

const MAX_TRIANGLES = 2 * ((CONSTELLATION * (CONSTELLATION - 1) * (CONSTELLATION - 2)) / 6);

/** Every chip's triangles so far, by their shape. */
class TriangleIndex {
  /** Of the chip that was read last: the bucket of each triangle's shape, and the landmark at its first corner. */
  readonly buckets = new Int32Array(MAX_TRIANGLES);
  readonly corners = new Int32Array(MAX_TRIANGLES);
  /** Each bucket's start among the entries, and its end so far. */
  readonly spans: Int32Array;
  /** The first corner of each triangle. */
  readonly entries: Int32Array;
  readonly #landmarks: Uint8Array;
  readonly #bits: number;
  readonly #sides = new Int32Array(CONSTELLATION);

  constructor(landmarks: Uint8Array, count: number) {
    this.#landmarks = landmarks;
    this.#bits = Math.min(Math.ceil(Math.log2(count + 1)) + 6, 22);
    const spans = (this.spans = new Int32Array(2 << this.#bits));
    for (let chip = 0; chip < count; chip++) {
      for (let i = this.read(chip) - 1; i >= 0; i--) spans[this.buckets[i]]++;
    }
    let total = 0;
    for (let i = 0; i < spans.length; i += 2) {
      const size = spans[i];
      spans[i] = spans[i + 1] = total;
      total += size;
    }
    this.entries = new Int32Array(total);
  }

  /** Returns how many triangles the chip's two constellations have. */
  read(chip: number): number {
    const [landmarks, sides] = [this.#landmarks, this.#sides];
    let count = 0;
    for (let kind = 0; kind < 2; kind++) {
      const first = chip * LANDMARKS + kind * CONSTELLATION;
      let size = CONSTELLATION;
      while (size > 0 && landmarks[2 * (first + size - 1)] === NO_LANDMARK) size--;
      for (let a = 0; a < size - 2; a++) {
        const from = 2 * (first + a);
        for (let b = a + 1, to = from + 2; b < size; b++, to += 2)
          sides[b] =
            inCells(landmarks[to + 1] - landmarks[from + 1]) * 2 * GRID + inCells(landmarks[to] - landmarks[from]);
        for (let b = a + 1; b < size; b++) {
          for (let c = b + 1; c < size; c++) {
            const shape = (kind << 28) + (sides[b] << 14) + sides[c];
            this.buckets[count] = 2 * (Math.imul(shape, 0x9e3779b1) >>> (32 - this.#bits));
            this.corners[count++] = first + a;
          }
        }
      }
    }
    return count;
  }
}

/** Marks the cells within one of a chip's landmarks, with a bit for each constellation. */
function markNear(near: Uint8Array, cells: Int16Array, chip: number): void {
  near.fill(0);
  for (let i = 0; i < LANDMARKS; i++) {
    const cell = cells[chip * LANDMARKS + i];
    if (cell === NOWHERE) continue;
    for (let row = cell - WIDE; row <= cell + WIDE; row += WIDE) {
      for (let at = row - 1; at <= row + 1; at++) near[at] |= i < CONSTELLATION ? 1 : 2;
    }
  }
}

/** The shortlists of the chips from `firstNew` up to `end`. `landmarks` holds those of all chips, one after another. */
export function shortlistOf(landmarks: Uint8Array, firstNew: number, end: number): Shortlist {
  const count = landmarks.length / (2 * LANDMARKS);
  const index = new TriangleIndex(landmarks, count);
  const { buckets, corners, spans, entries } = index;
  const cells = new Int16Array(count * LANDMARKS).map((_, i) =>
    landmarks[2 * i] === NO_LANDMARK
      ? NOWHERE
      : (inCells(landmarks[2 * i + 1]) + MAX_SHIFT) * WIDE + inCells(landmarks[2 * i]) + MAX_SHIFT,
  );
  const near = new Uint8Array(NOWHERE + (MAX_SHIFT + 1) * WIDE);
  // For each chip that was found, its most coincident landmarks and their shift. And those chips, by that number.
  const bestOf = new Int32Array(count);
  const found = Array.from({ length: LANDMARKS + 1 }, (): number[] => []);
  const pairs = new Int32Array(4 * MAX_SHORTLIST * (end - firstNew));
  let size = 0;

  for (let chip = 0; chip < end; chip++) {
    if (chip >= firstNew) markNear(near, cells, chip);
    for (let triangle = index.read(chip) - 1; triangle >= 0; triangle--) {
      const corner = corners[triangle];
      const own = spans[buckets[triangle] + 1]++;
      entries[own] = corner;
      if (chip < firstNew) continue;
      for (let entry = Math.max(spans[buckets[triangle]], own - MAX_SCANNED); entry < own; entry++) {
        const otherCorner = entries[entry];
        const dx = inCells(landmarks[2 * otherCorner] - landmarks[2 * corner]);
        const dy = inCells(landmarks[2 * otherCorner + 1] - landmarks[2 * corner + 1]);
        const other = (otherCorner / LANDMARKS) | 0;
        if (Math.abs(dx) > MAX_SHIFT || Math.abs(dy) > MAX_SHIFT || other === chip) continue;
        const shift = dy * WIDE + dx;
        let coincident = 0;
        for (let i = other * LANDMARKS, last = i + CONSTELLATION; i < last; i++)
          coincident += (near[cells[i] - shift] & 1) + (near[cells[i + CONSTELLATION] - shift] >> 1);
        if (coincident < MIN_COINCIDENT || coincident <= bestOf[other] >> 16) continue;
        bestOf[other] = (coincident << 16) | ((dy + MAX_SHIFT) << 8) | (dx + MAX_SHIFT);
        found[coincident].push(other);
      }
    }
    const full = size + 4 * MAX_SHORTLIST;
    for (let coincident = LANDMARKS; coincident >= MIN_COINCIDENT; coincident--) {
      for (const other of found[coincident]) {
        const best = bestOf[other];
        bestOf[other] = 0;
        if (best === 0 || size === full) continue;
        pairs[size++] = chip;
        pairs[size++] = other;
        pairs[size++] = (best & 0xff) - MAX_SHIFT;
        pairs[size++] = ((best >> 8) & 0xff) - MAX_SHIFT;
      }
      found[coincident].length = 0;
    }
  }
  return pairs.slice(0, size);
}

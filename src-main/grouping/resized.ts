// Knows a chip again after it was resized, by a perceptual hash of the whole of it.
import type { Pixels } from '../imagery/pixels.ts';
import { GRID, signatureOf } from './signature.ts';

const CELLS = 16;
const SIDE = 2 * CELLS;

/** A hash has this many 16-bit words. Two hashes that are near have at least one word in common, as a rule. */
export const HASH_WORDS = (CELLS * CELLS) / 16;

/** Of 256 bits. Another pass over the same field comes as near as 28. */
const MAX_DISTANCE = 26;

/** A chip that is mostly blank sets few bits, and would be near every other such chip. */
const MIN_BITS = 80;
const MAX_SCANNED = 16;

function bitsIn(word: number): number {
  word -= (word >> 1) & 0x5555;
  word = (word & 0x3333) + ((word >> 2) & 0x3333);
  word = (word + (word >> 4)) & 0x0f0f;
  return (word + (word >> 8)) & 0x1f;
}

/** SIDE × SIDE means. */
function shrunk({ width, height, values, imaginary }: Pixels): Pixels {
  const means = new Float32Array(SIDE * SIDE);
  const edge = (index: number, length: number): number => Math.round((index * length) / SIDE);
  for (let row = 0; row < SIDE; row++) {
    const [y0, y1] = [edge(row, height), edge(row + 1, height)];
    for (let column = 0, x0 = 0; column < SIDE; column++) {
      const x1 = edge(column + 1, width);
      let total = 0;
      for (let y = y0; y < y1; y++) {
        for (let i = y * width + x0, end = y * width + x1; i < end; i++)
          total += imaginary ? Math.sqrt(values[i] * values[i] + imaginary[i] * imaginary[i]) : values[i];
      }
      means[row * SIDE + column] = total / ((x1 - x0) * (y1 - y0));
      x0 = x1;
    }
  }
  return { width: SIDE, height: SIDE, values: means };
}

/** Which cells are brighter than those about them. Each word draws on all parts of the chip. All zero if it is too plain. */
export function perceptualHashOf(chip: Pixels): Uint16Array {
  const { texture } = signatureOf(shrunk(chip));
  const hash = new Uint16Array(HASH_WORDS);
  const margin = (GRID - CELLS) / 2;
  for (let y = 0; y < CELLS; y++) {
    for (let x = 0; x < CELLS; x++) {
      if (texture[(y + margin) * GRID + x + margin] > 0) hash[4 * (y & 3) + (x & 3)] |= 1 << (4 * (y >> 2) + (x >> 2));
    }
  }
  return hash.reduce((bits, word) => bits + bitsIn(word), 0) < MIN_BITS ? hash.fill(0) : hash;
}

/** Each chip from `firstNew` on, with the earlier chips whose hash is near its own. */
export function resizedCopies(hashes: Uint16Array, firstNew: number): [number, number][] {
  // For each word's place and value, the last word so far that had it, counted from 1. Each word links to the one before.
  const latest = new Int32Array(HASH_WORDS << 16);
  const before = new Int32Array(hashes.length + 1);
  const pairs: [number, number][] = [];
  for (let chip = 0; chip < hashes.length / HASH_WORDS; chip++) {
    let found = -1;
    for (let place = 0, word = chip * HASH_WORDS; place < HASH_WORDS; place++, word++) {
      if (hashes[word] === 0) continue;
      const bucket = (place << 16) | hashes[word];
      before[word + 1] = latest[bucket];
      latest[bucket] = word + 1;
      let link = chip < firstNew ? 0 : before[word + 1];
      for (let scanned = 0; link > 0 && scanned < MAX_SCANNED; scanned++, link = before[link]) {
        const other = (link - 1 - place) / HASH_WORDS;
        let distance = 0;
        for (let i = 0; i < HASH_WORDS; i++)
          distance += bitsIn(hashes[chip * HASH_WORDS + i] ^ hashes[other * HASH_WORDS + i]);
        if (distance > MAX_DISTANCE) continue;
        if (other !== found) pairs.push([chip, (found = other)]);
        break;
      }
    }
  }
  return pairs;
}

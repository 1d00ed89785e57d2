// How a scene's pixels travel to the page and become grey. Both sides run this, so it loads no validator.
import type { Stretch } from './terms.ts';

/** A tile at level n is this many pixels a side, each standing for 2ⁿ × 2ⁿ of the scene. */
export const TILE_PX = 256;

/**
 * A tile holds a 16-bit code for each amplitude: a float32 without its sign and its last 15 bits. That keeps 0.03 dB
 * over any range, needs no logarithm, and lets one table of 65,536 greys apply any remap.
 */
const DROPPED_BITS = 15;

export const NODATA_CODE = 0xffff;

/** The level at which a whole scene fits in one tile. */
export function topLevelOf({ width, height }: { width: number; height: number }): number {
  return Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / TILE_PX)));
}

export function codesOf(amplitudes: Float32Array): Uint16Array<ArrayBuffer> {
  const bits = new Int32Array(amplitudes.buffer, amplitudes.byteOffset, amplitudes.length);
  const codes = new Uint16Array(bits.length);
  const [infinity, half] = [0x7f800000, 1 << (DROPPED_BITS - 1)];
  for (let i = 0; i < bits.length; i++) {
    const size = bits[i] & 0x7fffffff;
    codes[i] = size >= infinity ? NODATA_CODE : (size + half) >> DROPPED_BITS;
  }
  return codes;
}

/** Nodata comes back as NaN. */
export function amplitudesOfCodes(codes: Uint16Array): Float32Array {
  const bits = new Int32Array(codes.length);
  for (let i = 0; i < codes.length; i++) bits[i] = codes[i] << DROPPED_BITS;
  return new Float32Array(bits.buffer);
}

/** The grey of an amplitude, from 0 to 255 once it is clamped. */
export function greyCurve({ black, white, exponent }: Stretch): (amplitude: number) => number {
  // A square root is several times faster than a power.
  const bend = exponent === 0 ? Math.log : exponent === 0.5 ? Math.sqrt : (amplitude: number) => amplitude ** exponent;
  const offset = bend(black);
  const gain = 255 / (bend(white) - offset);
  return (amplitude) => (bend(amplitude) - offset) * gain;
}

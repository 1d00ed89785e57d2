import type { Scale } from '../../src-preload/shared/terms.ts';

export type Samples = Uint8Array | Uint16Array | Float32Array;

export interface Size {
  width: number;
  height: number;
}

/** Stored values, row by row from the top left. NaN is nodata. */
export interface Pixels extends Size {
  /** The values of a real image, or the real parts of a complex one. */
  values: Samples;
  imaginary?: Float32Array;
}

/** Linear amplitude, as a new array. Nodata stays NaN. */
export function amplitudeOf({ values, imaginary }: Pixels, scale: Scale = 'amplitude'): Float32Array {
  const amplitude = new Float32Array(values);
  const count = amplitude.length;
  if (imaginary) {
    for (let i = 0; i < count; i++) amplitude[i] = Math.sqrt(amplitude[i] ** 2 + imaginary[i] ** 2);
  } else if (scale === 'power') {
    // Noise subtraction leaves some powers slightly negative.
    for (let i = 0; i < count; i++) amplitude[i] = Math.sqrt(Math.max(amplitude[i], 0));
  } else if (scale === 'db') {
    for (let i = 0; i < count; i++) amplitude[i] = Math.exp((amplitude[i] * Math.LN10) / 20);
  }
  return amplitude;
}

/** The same values in the narrowest type that holds them exactly. */
export function narrowed(values: Samples): Samples {
  if (values instanceof Uint8Array) return values;
  let bits = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] !== (values[i] & 0xffff)) return values;
    bits |= values[i];
  }
  return bits > 0xff ? new Uint16Array(values) : new Uint8Array(values);
}

import type { Samples } from '../pixels.ts';

/** Sample types by NumPy's codes: kind and bytes. */
const SAMPLE_ARRAYS = {
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  u8: BigUint64Array,
  i8: BigInt64Array,
  f2: Float16Array,
  f4: Float32Array,
  f8: Float64Array,
};
export type SampleType = keyof typeof SAMPLE_ARRAYS;

export const isSampleType = (code: string): code is SampleType => Object.hasOwn(SAMPLE_ARRAYS, code);

export const bytesOf = (type: SampleType): number => SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;

export const isSigned = (type: SampleType): boolean => !type.startsWith('u');

export function describeType(type: SampleType): string {
  return `${8 * bytesOf(type)}-bit ${type.startsWith('f') ? 'float' : isSigned(type) ? 'integer' : 'unsigned integer'}`;
}

/** Any typed array of numbers. */
export interface Numbers extends ArrayLike<number> {
  subarray(begin: number, end: number): Numbers;
}

/** Room for samples of a type, in the array that `Pixels` holds them in. */
export function samplesFor(type: SampleType, count: number): Samples {
  if (type === 'u1') return new Uint8Array(count);
  return type === 'u2' ? new Uint16Array(count) : new Float32Array(count);
}

export const floatsOf = (values: Samples): Float32Array =>
  values instanceof Float32Array ? values : new Float32Array(values);

/** Views bytes as numbers. Big-endian bytes are swapped in place. */
export function numbersOf(bytes: Uint8Array, type: SampleType, bigEndian = false): Numbers {
  const size = bytesOf(type);
  const count = Math.floor(bytes.length / size);
  const aligned = bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes);
  if (bigEndian && size > 1) {
    const buffer = Buffer.from(aligned.buffer, aligned.byteOffset, count * size);
    buffer[size === 2 ? 'swap16' : size === 4 ? 'swap32' : 'swap64']();
  }
  const array = new SAMPLE_ARRAYS[type](aligned.buffer as ArrayBuffer, aligned.byteOffset, count);
  return array instanceof BigInt64Array || array instanceof BigUint64Array ? Float64Array.from(array, Number) : array;
}

/** Copies `count` numbers that lie `stride` apart to consecutive places. */
export function gather(
  source: Numbers,
  from: number,
  stride: number,
  target: Samples,
  to: number,
  count: number,
): void {
  if (stride === 1) target.set(source.subarray(from, from + count), to);
  else for (let i = 0; i < count; i++) target[to + i] = source[from + i * stride];
}

/** Turns amplitudes and phases into real and imaginary parts. */
export function fromPolar(amplitudes: Samples, phases: Samples, radiansPerUnit: number): Samples[] {
  const real = new Float32Array(amplitudes.length);
  const imaginary = new Float32Array(amplitudes.length);
  for (let i = 0; i < real.length; i++) {
    const phaseRad = phases[i] * radiansPerUnit;
    real[i] = amplitudes[i] * Math.cos(phaseRad);
    imaginary[i] = amplitudes[i] * Math.sin(phaseRad);
  }
  return [real, imaginary];
}

/** Replaces each value by its entry in a table. */
export function lookedUp(values: Samples, table: Float32Array): Samples {
  const result = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = table[values[i]];
  return result;
}

import { writeFileSync } from 'node:fs';
import type { Pixels } from '../../src-main/imagery/pixels.ts';

/** Writes a complex64 .npy file. */
export function writeComplex(path: string, { width, height, values, imaginary }: Pixels) {
  const header = `{'descr': '<c8', 'fortran_order': False, 'shape': (${height}, ${width}), }`.padEnd(117) + '\n';
  const pairs = Float32Array.from({ length: 2 * values.length }, (_, i) => (i % 2 ? imaginary! : values)[i >> 1]);
  writeFileSync(
    path,
    Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'), Buffer.from(pairs.buffer)]),
  );
}

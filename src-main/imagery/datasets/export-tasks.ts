// An export's work on worker threads.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { encode } from 'fast-png';
import type { Corners, Rejection } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../chip.ts';
import { AS_STORED, openRaster, UnreadableImage } from '../open.ts';
import { narrowed, type Pixels } from '../pixels.ts';
import { chipTagOf } from '../products/exported-chip.ts';
import { CHIP_TAG } from '../products/product.ts';
import type { LonLat } from '../raster.ts';

export interface SourceFacts {
  /** The position of each outline, where the source has positions. */
  outlines?: LonLat[][];
}

export async function describeSource({
  path,
  outlines,
}: {
  path: string;
  outlines: Corners[];
}): Promise<SourceFacts | Rejection> {
  try {
    const raster = await openRaster(path, AS_STORED);
    const { locate } = raster;
    const located = locate && outlines.map((corners) => corners.map(([x, y]) => locate(x, y)));
    await raster.close();
    return { outlines: located };
  } catch (error) {
    if (error instanceof UnreadableImage) return { path, reason: error.reason };
    throw error;
  }
}

export function writeBytes(path: string, bytes: Uint8Array): void {
  try {
    writeFileSync(path, bytes);
  } catch (error) {
    // A full disk's error names no file.
    throw Object.assign(error as Error, { path });
  }
}

/** Whole values go into a PNG, and all others, nodata among them, into a NumPy file. `stem` is a path without its extension. */
export function writeChipFiles(chips: { stem: string; pixels: Chip }[]): void {
  for (const { stem, pixels } of chips) {
    const { width, height, values, imaginary } = pixels;
    const [data, tag] = [narrowed(values), chipTagOf(pixels)];
    mkdirSync(dirname(stem), { recursive: true });
    if (imaginary || data instanceof Float32Array) {
      writeBytes(`${stem}.npy`, npyOf(pixels, tag && `${CHIP_TAG}: ${tag}`));
    } else {
      const [depth, text] = [data instanceof Uint8Array ? 8 : 16, tag ? { [CHIP_TAG]: tag } : undefined] as const;
      writeBytes(`${stem}.png`, encode({ width, height, data, channels: 1, depth, text }));
    }
  }
}

const NPY_MAGIC = '\x93NUMPY\x01\x00';
const NPY_ALIGNMENT = 64;

/** The header is Python, so NumPy reads past a comment in it. */
function npyOf({ width, height, values, imaginary }: Pixels, comment?: string): Buffer {
  const samples = imaginary
    ? new Float32Array(2 * values.length).map((_, index) => (index % 2 === 0 ? values : imaginary)[index >> 1])
    : new Float32Array(values);
  const fields = `{'descr': '${imaginary ? '<c8' : '<f4'}', 'fortran_order': False, 'shape': (${height}, ${width}), }`;
  const text = `${NPY_MAGIC}\0\0${fields}${comment ? ` # ${comment}` : ''}`;
  const header = Buffer.from(
    `${text.padEnd(NPY_ALIGNMENT * Math.ceil((text.length + 1) / NPY_ALIGNMENT) - 1)}\n`,
    'latin1',
  );
  header.writeUInt16LE(header.length - NPY_MAGIC.length - 2, NPY_MAGIC.length);
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

// An export's work on worker threads.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { encode } from 'fast-png';
import type { Box, Rejection } from '../../../src-preload/shared/terms.ts';
import type { Size } from '../annotations/annotation.ts';
import { fileFingerprint } from '../fingerprint.ts';
import { openRaster, UnreadableImage } from '../open.ts';
import { narrowed, type Pixels } from '../pixels.ts';
import type { LonLat } from '../raster.ts';

export interface SourceFacts extends Size {
  /** The corners of each box, where the source has positions. */
  outlines?: LonLat[][];
}

/** A scene's `fingerprint` guards against boxes being written for another image that has taken its name. */
export async function describeSource({
  path,
  fingerprint,
  boxes,
}: {
  path: string;
  fingerprint?: string;
  boxes: Box[];
}): Promise<SourceFacts | Rejection> {
  try {
    const raster = await openRaster(path);
    const { info, locate } = raster;
    const outlines =
      locate && boxes.map(([x0, y0, x1, y1]) => [locate(x0, y0), locate(x1, y0), locate(x1, y1), locate(x0, y1)]);
    await raster.close();
    if (fingerprint && fingerprint !== (await fileFingerprint(path)))
      return { path, reason: 'it has changed since it was labelled' };
    return { width: info.width, height: info.height, outlines };
  } catch (error) {
    if (error instanceof UnreadableImage) return { path, reason: error.reason };
    throw error;
  }
}

/** Whole values go into a PNG, with nodata as 0, and all others into a NumPy file. `stem` is a path without its extension. */
export function writeChipFiles(chips: { stem: string; pixels: Pixels }[]): void {
  for (const { stem, pixels } of chips) {
    const { width, height, values, imaginary } = pixels;
    const data = narrowed(values.map((value) => value || 0));
    mkdirSync(dirname(stem), { recursive: true });
    if (imaginary || data instanceof Float32Array) writeFileSync(`${stem}.npy`, npyOf(pixels));
    else
      writeFileSync(
        `${stem}.png`,
        encode({ width, height, data, channels: 1, depth: data instanceof Uint8Array ? 8 : 16 }),
      );
  }
}

const NPY_HEADER_BYTES = 128;

function npyOf({ width, height, values, imaginary }: Pixels): Buffer {
  const samples = imaginary
    ? new Float32Array(2 * values.length).map((_, index) => (index % 2 === 0 ? values : imaginary)[index >> 1])
    : new Float32Array(values);
  const start = `\x93NUMPY\x01\x00${String.fromCharCode(NPY_HEADER_BYTES - 10)}\x00`;
  const fields = `{'descr': '${imaginary ? '<c8' : '<f4'}', 'fortran_order': False, 'shape': (${height}, ${width}), }`;
  return Buffer.concat([
    Buffer.from(`${(start + fields).padEnd(NPY_HEADER_BYTES - 1)}\n`, 'latin1'),
    Buffer.from(samples.buffer),
  ]);
}

// An export's work on worker threads.
import { constants, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { encode } from 'fast-png';
import type { Box, Rejection } from '../../../src-preload/shared/terms.ts';
import type { Size } from '../annotations/annotation.ts';
import type { Chip } from '../chip.ts';
import { AS_STORED, openRaster, UnreadableImage } from '../open.ts';
import { narrowed, type Pixels } from '../pixels.ts';
import { chipTagOf } from '../products/exported-chip.ts';
import { DISK, isIn } from '../products/files.ts';
import { bundleAt } from '../products/layout.ts';
import { CHIP_TAG, PRODUCTS } from '../products/products.ts';
import type { LonLat } from '../raster.ts';

export interface SourceFacts extends Size {
  /** The corners of each box, where the source has positions. */
  outlines?: LonLat[][];
}

export async function describeSource({
  path,
  boxes,
}: {
  path: string;
  boxes: Box[];
}): Promise<SourceFacts | Rejection> {
  try {
    const raster = await openRaster(path, AS_STORED);
    const { info, locate } = raster;
    const outlines =
      locate && boxes.map(([x0, y0, x1, y1]) => [locate(x0, y0), locate(x1, y0), locate(x1, y1), locate(x0, y1)]);
    await raster.close();
    return { width: info.width, height: info.height, outlines };
  } catch (error) {
    if (error instanceof UnreadableImage) return { path, reason: error.reason };
    throw error;
  }
}

function write(path: string, bytes: Uint8Array): void {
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
      write(`${stem}.npy`, npyOf(pixels, tag && `${CHIP_TAG}: ${tag}`));
    } else {
      const [depth, text] = [data instanceof Uint8Array ? 8 : 16, tag ? { [CHIP_TAG]: tag } : undefined] as const;
      write(`${stem}.png`, encode({ width, height, data, channels: 1, depth, text }));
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

/**
 * Copies an image with the sidecars that lie beside it, which take its new name. Other tools open a set's images as single
 * files, so a product of several is refused.
 */
export function copyImage({ from, to }: { from: string; to: string }): Rejection | undefined {
  if (bundleAt(from, DISK) ?? /\.zip$/i.exec(from))
    return { path: from, reason: 'it is a product of several files, which this format cannot hold' };
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  for (const { sidecars } of PRODUCTS) {
    const [names = [], newNames = []] = [from, to].map((path) => sidecars?.(parse(path), DISK));
    for (const [index, name] of names.entries()) {
      const [sidecar, newName] = [join(dirname(from), name), newNames.at(index)];
      // One that is not named after its image would be taken for that of the set's other images too.
      if (newName?.startsWith(parse(to).name.split('_')[0]) && isIn(DISK, sidecar))
        copyFileSync(sidecar, join(dirname(to), newName));
    }
  }
  return undefined;
}

// A large scene's overviews are files of amplitude codes, row by row, one for every second level. They are sketched
// from a few samples at once, and then written over chunk by chunk.
import { cross, range } from 'd3-array';
import { closeSync, openSync, readSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { amplitudesOfCodes, codesOf } from '../../../src-preload/shared/display.ts';
import { wholeImage } from '../chip.ts';
import type { Raster, RasterInfo, Region } from '../raster.ts';
import { readAmplitudes, reduced, type Amplitudes } from './amplitudes.ts';

/** The levels between and above these are averaged from them on demand, as level 1 is from the scene. */
export const STORED_LEVELS = [2, 4, 6];

/** A sketch is too coarse to be of use at the finer levels, and would take long to write there. */
export const FIRST_SKETCHED_LEVEL = 4;

/** A scene of this many pixels is averaged on demand, and leaves nothing on the disk. */
const MAX_PIXELS_WITHOUT_OVERVIEWS = 2048 ** 2;

/** What a sketch may decode: about half a second of inflating. */
const SKETCH_PIXELS = 40e6;

/** Where blocks are huge, a sketch goes over its budget before it gives up showing anything. */
const MIN_SKETCH_CELLS = 24;

/** Small enough that memory stays flat and cancel is prompt. */
const CHUNK = { pixels: 2 ** 21, width: 2048, maxBlockRows: 512 };

const CODE_BYTES = Uint16Array.BYTES_PER_ELEMENT;

type Size = Pick<RasterInfo, 'width' | 'height'>;

export const needsOverviews = ({ width, height }: Size): boolean => width * height > MAX_PIXELS_WITHOUT_OVERVIEWS;

/** A region of the scene, in the pixels of a level. */
function atLevel({ x = 0, y = 0, width, height }: Size & Partial<Region>, level: number): Region {
  const shrunk = (pixels: number): number => Math.ceil(pixels / 2 ** level);
  return { x: shrunk(x), y: shrunk(y), width: shrunk(width), height: shrunk(height) };
}

const fileOf = (folder: string, level: number): string => join(folder, `level-${level}`);

/** Reads or writes the codes of a region of the scene. */
function transfer(
  move: (file: number, codes: Uint16Array, byteOffset: number, bytes: number, position: number) => number,
  { folder, scene, level, region }: { folder: string; scene: Size; level: number; region: Region },
  codes: Uint16Array,
): void {
  const { x, y, width, height } = atLevel(region, level);
  const stride = atLevel(scene, level).width;
  const file = openSync(fileOf(folder, level), 'r+');
  try {
    for (let row = 0; row < height; row++) {
      move(file, codes, row * width * CODE_BYTES, width * CODE_BYTES, ((y + row) * stride + x) * CODE_BYTES);
    }
  } finally {
    closeSync(file);
  }
}

export function readOverview(folder: string, scene: Size, level: number, region: Region): Amplitudes {
  const { width, height } = atLevel(region, level);
  const codes = new Uint16Array(width * height);
  transfer(readSync, { folder, scene, level, region }, codes);
  return { width, height, values: amplitudesOfCodes(codes) };
}

/** The regions to refine, row by row, each made of whole blocks of the file and whole pixels of every level. */
export function chunksOf({ width, height, block }: RasterInfo): Region[] {
  const unit = 2 ** STORED_LEVELS.at(-1)!;
  const inUnits = (pixels: number): number => Math.ceil(pixels / unit) * unit;
  const across = inUnits(Math.max(block.width, CHUNK.width));
  const down = inUnits(Math.max(CHUNK.pixels / across, Math.min(block.height, CHUNK.maxBlockRows)));
  return cross(range(0, height, down), range(0, width, across), (y, x) => ({
    x,
    y,
    width: Math.min(across, width - x),
    height: Math.min(down, height - y),
  }));
}

export async function refine(raster: Raster, folder: string, region: Region): Promise<void> {
  let image = await readAmplitudes(raster, region);
  for (const [i, level] of STORED_LEVELS.entries()) {
    image = reduced(image, 2 ** (level - (STORED_LEVELS[i - 1] ?? 0)));
    transfer(writeSync, { folder, scene: raster.info, level, region }, codesOf(image.values));
  }
}

/** The side of the smallest cell for which decoding one block in each is within the budget. */
function sketchCellPx({ width, height, block, hasOverviews }: RasterInfo): number {
  const unit = 2 ** FIRST_SKETCHED_LEVEL;
  const blockPixels = block.width * block.height;
  const decoded = (cell: number): number =>
    Math.ceil(width / Math.max(cell, block.width)) * Math.ceil(height / Math.max(cell, block.height)) * blockPixels;
  let cell = unit;
  if (hasOverviews) return unit;
  while (decoded(cell) > SKETCH_PIXELS && cell * MIN_SKETCH_CELLS < Math.max(width, height)) cell += unit;
  return decoded(cell) < decoded(unit) ? cell : unit;
}

/** One amplitude for each cell, from the first rows of a block in it. */
async function sampleCells(raster: Raster, cell: number): Promise<Amplitudes> {
  const { width, height, block, hasOverviews } = raster.info;
  if (hasOverviews) return readAmplitudes(raster, wholeImage(raster.info), cell);
  const [columns, rows] = [Math.ceil(width / cell), Math.ceil(height / cell)];
  const values = new Float32Array(columns * rows);
  const blockStart = (at: number, side: number): number => (side < cell ? at - (at % side) : at);
  for (let row = 0; row < rows; row++) {
    const y = blockStart(row * cell, block.height);
    const patchRows = Math.min(block.height, Math.ceil(cell / 8), height - y);
    for (const column of block.width < cell ? range(columns) : [0]) {
      const x = blockStart(column * cell, block.width);
      const patch = { x, y, width: Math.min(block.width < cell ? block.width : width, width - x), height: patchRows };
      values.set(reduced(await readAmplitudes(raster, patch), cell).values, row * columns + column);
    }
  }
  return { width: columns, height: rows, values };
}

/** Makes the files, with a rough picture of the whole scene in the coarser ones. */
export async function sketch(raster: Raster, folder: string): Promise<void> {
  const cell = sketchCellPx(raster.info);
  const cells = await sampleCells(raster, cell);
  const cellCodes = codesOf(cells.values);
  for (const level of STORED_LEVELS) {
    const { width, height } = level < FIRST_SKETCHED_LEVEL ? { width: 0, height: 0 } : atLevel(raster.info, level);
    const cellOf = (pixel: number): number => Math.floor((pixel * 2 ** level) / cell);
    const columns = Int32Array.from(range(width), cellOf);
    const codes = new Uint16Array(width * height);
    for (let y = 0; y < height; y++) {
      const row = cellOf(y) * cells.width;
      for (let x = 0; x < width; x++) codes[y * width + x] = cellCodes[row + columns[x]];
    }
    writeFileSync(fileOf(folder, level), codes);
  }
}

// Windowed reading for every format: an image is a grid of equal blocks, each in the file or in memory.
import type { Region } from '../raster.ts';
import { checkReaches, type ImageFile } from './file.ts';
import { bytesOf, gather, type Numbers, numbersOf, type SampleType, samplesFor } from './samples.ts';
import type { ReadChannels } from './stored-image.ts';

/** A block's samples: at a byte offset in the file, decoded, or absent with one value throughout. */
export type Block = { file: ImageFile; offset: number; bigEndian: boolean } | { samples: Numbers } | { fill: number };

export interface BlockGrid {
  type: SampleType;
  block: { width: number; height: number };
  /** In samples, from one pixel to the next and from one row of a block to the next. */
  pixelStride: number;
  rowStride: number;
  /** Which of the grid's planes holds a channel, and the index of its first sample in each block. */
  place(channel: number): { plane: number; start: number };
  blockAt(plane: number, column: number, row: number): Block | Promise<Block>;
}

/** One system call costs about as much as copying this many bytes, so smaller gaps between rows are read through. */
const CHEAP_GAP_BYTES = 4096;

/** Reads of this size stay in the processor's cache. */
const BATCH_BYTES = 2 ** 19;

/** The samples that one block holds along one axis: where the first lies in the block and in the result. */
interface Run {
  block: number;
  inBlock: number;
  inResult: number;
  count: number;
}

function runsAlong(start: number, length: number, step: number, blockLength: number): Run[] {
  const runs: Run[] = [];
  for (let inResult = 0; inResult * step < length;) {
    const position = start + inResult * step;
    const block = Math.floor(position / blockLength);
    const count = Math.ceil((Math.min((block + 1) * blockLength, start + length) - position) / step);
    runs.push({ block, inBlock: position - block * blockLength, inResult, count });
    inResult += count;
  }
  return runs;
}

let scratch = new Uint8Array(0);

/** The samples are valid until the next call. */
function readSpan(block: Extract<Block, { file: ImageFile }>, type: SampleType, start: number, count: number): Numbers {
  const length = count * bytesOf(type);
  if (scratch.length < length) scratch = new Uint8Array(Math.max(length, BATCH_BYTES));
  const bytes = scratch.subarray(0, length);
  block.file.readInto(bytes, block.offset + start * bytesOf(type));
  return numbersOf(bytes, type, block.bigEndian);
}

export function blockReader(grid: BlockGrid): ReadChannels {
  const { type, pixelStride, rowStride } = grid;
  return async (channels, region, step) => {
    const width = Math.ceil(region.width / step);
    const results = channels.map(() => samplesFor(type, width * Math.ceil(region.height / step)));
    const parts = channels.map((channel, index) => ({ ...grid.place(channel), result: results[index] }));
    parts.sort((a, b) => a.start - b.start);
    // Channels that are interleaved by pixel are read in one pass.
    const passes = Map.groupBy(parts, ({ plane, start }) => `${plane} ${Math.floor(start / pixelStride)}`);
    const rowStep = step * rowStride;

    const copy = (block: Block, pass: typeof parts, across: Run, down: Run): void => {
      const corner = down.inBlock * rowStride + across.inBlock * pixelStride;
      const first = pass[0].start;
      const span = (across.count - 1) * step * pixelStride + pass[pass.length - 1].start - first + 1;
      const rowsAreClose = (rowStep - span) * bytesOf(type) <= CHEAP_GAP_BYTES;
      const rowsPerRead = rowsAreClose ? Math.ceil(BATCH_BYTES / bytesOf(type) / rowStep) : 1;
      const batch = 'file' in block ? rowsPerRead : down.count;

      for (let top = 0; top < down.count; top += batch) {
        const rows = Math.min(batch, down.count - top);
        const from = corner + first + top * rowStep;
        const source =
          'file' in block
            ? readSpan(block, type, from, (rows - 1) * rowStep + span)
            : 'samples' in block
              ? block.samples.subarray(from, block.samples.length)
              : block.fill;
        for (const { start, result } of pass) {
          for (let row = 0; row < rows; row++) {
            const to = (down.inResult + top + row) * width + across.inResult;
            if (typeof source === 'number') result.fill(source, to, to + across.count);
            else gather(source, start - first + row * rowStep, step * pixelStride, result, to, across.count);
          }
        }
      }
    };

    const columns = runsAlong(region.x, region.width, step, grid.block.width);
    for (const pass of passes.values()) {
      for (const down of runsAlong(region.y, region.height, step, grid.block.height)) {
        for (const across of columns) {
          const block = grid.blockAt(pass[0].plane, across.block, down.block);
          copy(block instanceof Promise ? await block : block, pass, across, down);
        }
      }
    }
    return results;
  };
}

/** An image that is one run of samples. */
export interface Raw {
  width: number;
  height: number;
  type: SampleType;
  /** Channels per pixel within one plane. */
  interleaved: number;
}

/** Channels are numbered through the first plane, then the second. */
export function rawReader({ width, height, type, interleaved }: Raw, planes: Block[]): ReadChannels {
  for (const plane of planes) {
    if ('file' in plane) checkReaches(plane.file, plane.offset + width * height * interleaved * bytesOf(type));
  }
  return blockReader({
    type,
    block: { width, height },
    pixelStride: interleaved,
    rowStride: width * interleaved,
    place: (channel) => ({ plane: Math.floor(channel / interleaved), start: channel % interleaved }),
    blockAt: (plane) => planes[plane],
  });
}

/** Reads an image that is stored column by column, given a reader of its transpose. */
export function transposed(read: ReadChannels): ReadChannels {
  return async (channels, { x, y, width, height }, step) => {
    const swapped: Region = { x: y, y: x, width: height, height: width };
    const [columns, rows] = [Math.ceil(width / step), Math.ceil(height / step)];
    return (await read(channels, swapped, step)).map((source) => {
      const result = source.slice();
      for (let row = 0; row < rows; row++) gather(source, row, rows, result, row * columns, columns);
      return result;
    });
  };
}

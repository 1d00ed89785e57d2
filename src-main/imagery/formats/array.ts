import { UserError } from '../../errors.ts';
import { type Block, blockReader, transposed } from './blocks.ts';
import { checkReaches } from './file.ts';
import { checkBandCount, checkSize } from './limits.ts';
import { bytesOf, type SampleType } from './samples.ts';
import type { ReadChannels } from './stored-image.ts';

/** How a NumPy or MATLAB array is taken as an image. */
export interface Axes {
  width: number;
  height: number;
  bandCount: number;
  /** Indices into the array's shape. */
  rowAxis: number;
  columnAxis: number;
  bandAxis?: number;
}

/** Axes of length one are dropped. Of three, the shorter outer one holds bands. */
export function axesOf(shape: number[]): Axes {
  const axes = [...shape.keys()].filter((axis) => shape.length === 2 || shape[axis] !== 1);
  if (axes.length < 2 || axes.length > 3) {
    throw new UserError(
      `an array of shape (${shape.join(', ')}) is not an image, which has two axes and perhaps bands`,
    );
  }
  const [first, middle, last] = axes.map((axis) => shape[axis]);
  // A stack of square chips may be longer than their side.
  const bandsLead = first !== middle && (first < last || middle === last);
  const [rowAxis, columnAxis, bandAxis] = axes.length === 3 && bandsLead ? [axes[1], axes[2], axes[0]] : axes;
  const [width, height, bandCount = 1] = [shape[columnAxis], shape[rowAxis], shape.at(bandAxis ?? Infinity)];
  checkSize(width, height);
  checkBandCount(bandCount);
  return { width, height, bandCount, rowAxis, columnAxis, bandAxis };
}

export interface DenseArray {
  shape: number[];
  columnMajor: boolean;
  type: SampleType;
  /** Whether each value is a real part followed by an imaginary one. */
  complex: boolean;
  data: Block;
}

export function arrayReader({ shape, columnMajor, type, complex, data }: DenseArray): ReadChannels {
  const { width, height, rowAxis, columnAxis, bandAxis } = axesOf(shape);
  const parts = complex ? 2 : 1;
  const samplesIn = (sides: number[]): number => sides.reduce((product, side) => product * side, parts);
  const strideOf = (axis: number): number => samplesIn(columnMajor ? shape.slice(0, axis) : shape.slice(axis + 1));
  if ('file' in data) checkReaches(data.file, data.offset + samplesIn(shape) * bytesOf(type));
  const read = blockReader({
    type,
    block: columnMajor ? { width: height, height: width } : { width, height },
    pixelStride: strideOf(columnMajor ? rowAxis : columnAxis),
    rowStride: strideOf(columnMajor ? columnAxis : rowAxis),
    place: (channel) => ({
      plane: 0,
      start: Math.floor(channel / parts) * strideOf(bandAxis ?? 0) + (channel % parts),
    }),
    blockAt: () => data,
  });
  return columnMajor ? transposed(read) : read;
}

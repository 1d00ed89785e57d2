import { UserError } from '../../errors.ts';

/** Ten times the side of the largest SAR products. */
const MAX_SIDE = 1_000_000;

/** The most that is decoded in one piece. Decoders hold two or three copies, and a process should stay under 1 GB. */
const MAX_DECODED_BYTES = 256 * 2 ** 20;

/** A picker is of no use beyond this, and a longer axis is more likely a stack of chips. */
export const MAX_BANDS = 64;

const mebibytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MiB`;

export function checkSize(width: number, height: number): void {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE)) {
    throw new UserError(`it declares ${width} x ${height} pixels; a side must be from 1 to ${MAX_SIDE}`);
  }
}

export function checkBandCount(count: number): void {
  if (!(count >= 1 && count <= MAX_BANDS)) {
    throw new UserError(`it declares ${count} bands or stacked images; a file must have from 1 to ${MAX_BANDS}`);
  }
}

export function checkMemory(bytes: number, what: string): void {
  if (bytes > MAX_DECODED_BYTES) {
    throw new UserError(
      `too large: ${what} takes ${mebibytes(bytes)}, over the limit of ${mebibytes(MAX_DECODED_BYTES)}`,
    );
  }
}

/** For formats that cannot be read by window. */
export function checkDecodedWhole(width: number, height: number, bytesPerPixel: number): void {
  checkSize(width, height);
  checkMemory(width * height * bytesPerPixel, `the declared size of ${width} x ${height} pixels, decoded whole,`);
}

// EXIF orientation, numbered 1 to 8. Viewers and labelling tools show a picture turned as it says.
import type { Point } from '../../../src-preload/shared/terms.ts';
import type { Size } from '../pixels.ts';
import type { RasterInfo } from '../raster.ts';

/** The fact in an image's metadata. Only a picture that is turned or mirrored has it. */
export const ORIENTATION_FACT = 'EXIF orientation';

export const orientationIn = ({ metadata }: RasterInfo): number => Number(metadata[ORIENTATION_FACT] ?? 1);

const ORIENTATION_TAG = 0x0112;
const ENTRY_BYTES = 12;

/** EXIF data is laid out as a TIFF file is. What is damaged in it turns nothing. */
export function orientationOf(exif?: Buffer): number {
  if (!exif || exif.length < 8) return 1;
  const read = (at: number, bytes: number): number =>
    at + bytes > exif.length ? 0 : exif[exif[0] === 0x49 ? 'readUIntLE' : 'readUIntBE'](at, bytes);
  const directory = read(4, 4);
  for (let index = 0; index < read(directory, 2); index++) {
    const entry = directory + 2 + index * ENTRY_BYTES;
    const value = read(entry + 8, 2);
    if (read(entry, 2) === ORIENTATION_TAG && value >= 1 && value <= 8) return value;
  }
  return 1;
}

/** Rows become columns. */
export const isQuarterTurn = (orientation: number): boolean => orientation > 4;

/** Where a point of the stored picture lies in the upright one, which has this size. */
export function uprightPoint([x, y]: Point, orientation: number, { width, height }: Size): Point {
  const [across, down] = isQuarterTurn(orientation) ? [y, x] : [x, y];
  return [
    [2, 3, 6, 7].includes(orientation) ? width - across : across,
    [3, 4, 7, 8].includes(orientation) ? height - down : down,
  ];
}

/** The bytes of a stored picture of this size, in the order of the upright one. */
export function uprightBytes(bytes: Uint8Array, stored: Size, orientation: number): Uint8Array {
  const size = isQuarterTurn(orientation) ? { width: stored.height, height: stored.width } : stored;
  const pixelBytes = bytes.length / (size.width * size.height);
  const placeOf = (column: number, row: number): number => {
    const [x, y] = uprightPoint([column + 0.5, row + 0.5], orientation, size);
    return pixelBytes * ((y - 0.5) * size.width + x - 0.5);
  };
  const step = placeOf(1, 0) - placeOf(0, 0);
  const upright = new Uint8Array(bytes.length);
  for (let row = 0, from = 0; row < stored.height; row++) {
    for (let column = 0, to = placeOf(0, row); column < stored.width; column++, to += step) {
      for (let byte = 0; byte < pixelBytes; byte++) upright[to + byte] = bytes[from++];
    }
  }
  return upright;
}

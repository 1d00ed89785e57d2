// A grey image as a BMP file, whose pixels are the bytes as they came. Encoding a PNG through a canvas costs more than
// all else in filling the grid, and a canvas in the page is a layer of its own, so hundreds make scrolling stutter.
import type { GreyImage } from '../../src-preload/contract/chips.ts';

/** Whole groups of three bytes, so that the parts can be joined in base64. */
const HEADER_BYTES = 54;
const PALETTE_BYTES = 1026;

const base64 = (bytes: Uint8Array): string => btoa(String.fromCharCode(...bytes));
const PALETTE = base64(new Uint8Array(PALETTE_BYTES).map((_, byte) => byte >> 2));

/** Each row of a BMP is a multiple of four bytes long. */
function paddedRows({ width, height, grey }: GreyImage, stride: number): string {
  if (stride === width) return grey;
  const levels = atob(grey);
  return btoa(
    Array.from({ length: height }, (_, y) => levels.slice(y * width, (y + 1) * width).padEnd(stride)).join(''),
  );
}

export function bitmapAddress(image: GreyImage): string {
  const stride = 4 * Math.ceil(image.width / 4);
  const start = HEADER_BYTES + PALETTE_BYTES;
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  header.setUint16(0, 0x424d);
  // The file's size, the pixels' place, the size of the rest of the header, width, height (top first), and 8 bits in 1 plane.
  const fields = {
    2: start + stride * image.height,
    10: start,
    14: 40,
    18: image.width,
    22: -image.height,
    26: 0x80001,
  };
  for (const [offset, value] of Object.entries(fields)) header.setInt32(Number(offset), value, true);
  return `data:image/bmp;base64,${base64(new Uint8Array(header.buffer))}${PALETTE}${paddedRows(image, stride)}`;
}

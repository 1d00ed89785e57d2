import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';

export function pngChunk(type, data) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length, 0);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** A PNG of packed `rows`, each given without its filter byte. */
export function pngOf({ width, height, depth = 8, colourType = 0, interlaced = false, rows, chunks = [] }) {
  const header = Buffer.from([...Buffer.alloc(8), depth, colourType, 0, 0, Number(interlaced)]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    pngChunk('IHDR', header),
    ...chunks,
    pngChunk('IDAT', deflateSync(Buffer.concat(rows.flatMap((row) => [Buffer.alloc(1), row])))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

/** A grey PNG of a chip or any `Pixels`: 16 bits for a Uint16Array, else 8. */
export function greyPng({ width, height, values }) {
  const depth = values instanceof Uint16Array ? 16 : 8;
  const bytes = depth === 16 ? Buffer.from(values.slice().buffer).swap16() : Buffer.from(values);
  const rowBytes = (width * depth) / 8;
  const rows = Array.from({ length: height }, (_, y) => bytes.subarray(y * rowBytes, (y + 1) * rowBytes));
  return pngOf({ width, height, depth, rows });
}

export const writePng = (path, pixels) => writeFileSync(path, greyPng(pixels));

/** Writes 0.png, 1.png and so on, and returns the folder. */
export function writeChips(folder, chips) {
  mkdirSync(folder, { recursive: true });
  chips.forEach((chip, index) => writePng(`${folder}/${index}.png`, chip));
  return folder;
}

/** Streams an uncompressed 16-bit BigTIFF of any size, a strip a row. `rowAt(y)` gives a Uint16Array of `width`. */
export function writeTiff16(path, width, height, rowAt) {
  const tablesStart = 256;
  const pixelsStart = tablesStart + 16 * height;
  const table = (index, only) => (height === 1 ? only : tablesStart + 8 * height * index);
  const [SHORT, LONG, LONG8] = [3, 4, 16];
  const tags = [
    [256, LONG, 1, width],
    [257, LONG, 1, height],
    [258, SHORT, 1, 16],
    [259, SHORT, 1, 1],
    [262, SHORT, 1, 1],
    [273, LONG8, height, table(0, pixelsStart)],
    [277, SHORT, 1, 1],
    [278, LONG, 1, 1],
    [279, LONG8, height, table(1, 2 * width)],
  ];
  const header = Buffer.alloc(pixelsStart);
  header.set([0x49, 0x49, 43, 0, 8, 0, 0, 0, 16]);
  header[16] = tags.length;
  tags.forEach(([tag, type, count, value], index) => {
    header.writeUInt16LE(tag, 24 + 20 * index);
    header.writeUInt16LE(type, 26 + 20 * index);
    header.writeUIntLE(count, 28 + 20 * index, 6);
    header.writeUIntLE(value, 36 + 20 * index, 6);
  });
  for (let y = 0; y < height; y++) {
    header.writeUIntLE(pixelsStart + 2 * width * y, tablesStart + 8 * y, 6);
    header.writeUIntLE(2 * width, tablesStart + 8 * (height + y), 6);
  }
  const file = openSync(path, 'w');
  writeSync(file, header);
  for (let y = 0; y < height; y++) writeSync(file, rowAt(y));
  closeSync(file);
}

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

const [SHORT, LONG, LONG8] = [3, 4, 16];

/** Streams a 16-bit BigTIFF block by block. `layout` has the tags that shape the blocks, and those of their tables. */
function writeBlocks(path, width, height, layout, blockCount, blockAt, period = blockCount) {
  const tablesStart = 512;
  const header = Buffer.alloc(tablesStart + 16 * blockCount);
  const file = openSync(path, 'w');
  let end = header.length;
  for (let index = 0; index < blockCount; index++) {
    if (index >= period) {
      for (const entry of [index, blockCount + index].map((place) => tablesStart + 8 * place)) {
        header.copyWithin(entry, entry - 8 * period, entry - 8 * period + 8);
      }
      continue;
    }
    const block = blockAt(index);
    header.writeUIntLE(end, tablesStart + 8 * index, 6);
    header.writeUIntLE(block.byteLength, tablesStart + 8 * (blockCount + index), 6);
    end += writeSync(file, block, 0, block.byteLength, end);
  }
  const table = (index) => {
    const start = tablesStart + 8 * blockCount * index;
    return blockCount === 1 ? header.readUIntLE(start, 6) : start;
  };
  const tags = [
    [256, LONG, 1, width],
    [257, LONG, 1, height],
    [258, SHORT, 1, 16],
    [262, SHORT, 1, 1],
    [277, SHORT, 1, 1],
    ...layout.tags.map(([tag, value]) => [Number(tag), LONG, 1, value]),
    ...layout.tables.map((tag, index) => [tag, LONG8, blockCount, table(index)]),
  ].sort(([a], [b]) => a - b);
  header.set([0x49, 0x49, 43, 0, 8, 0, 0, 0, 16]);
  header[16] = tags.length;
  tags.forEach(([tag, type, count, value], index) => {
    header.writeUInt16LE(tag, 24 + 20 * index);
    header.writeUInt16LE(type, 26 + 20 * index);
    header.writeUIntLE(count, 28 + 20 * index, 6);
    header.writeUIntLE(value, 36 + 20 * index, 6);
  });
  writeSync(file, header, 0, header.length, 0);
  closeSync(file);
}

/**
 * Streams an uncompressed 16-bit BigTIFF of any size, a strip a row. `rowAt(y)` gives a Uint16Array of `width`. Rows
 * after the first `period` point at the bytes of those.
 */
export function writeTiff16(path, width, height, rowAt, period = height) {
  const layout = { tags: Object.entries({ 259: 1, 278: 1 }), tables: [273, 279] };
  writeBlocks(path, width, height, layout, height, rowAt, period);
}

/** The same in square Deflate tiles. `tileAt(column, row)` gives a tile's deflated bytes. */
export function writeTiledTiff16(path, width, height, side, tileAt) {
  const layout = { tags: Object.entries({ 259: 8, 322: side, 323: side }), tables: [324, 325] };
  const [across, down] = [Math.ceil(width / side), Math.ceil(height / side)];
  writeBlocks(path, width, height, layout, across * down, (index) =>
    tileAt(index % across, Math.floor(index / across)),
  );
}

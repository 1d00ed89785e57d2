// Small TIFFs of every layout, for the reader's tests.
import { deflateSync, zstdCompressSync } from 'node:zlib';

/** A typed array's bytes in either order. */
export function bytesIn(array, bigEndian = false) {
  const bytes = Buffer.from(array.slice().buffer);
  return bigEndian && array.BYTES_PER_ELEMENT > 1 ? bytes[`swap${8 * array.BYTES_PER_ELEMENT}`]() : bytes;
}

function lzw(bytes) {
  let [bits, table, prefix] = ['100000000', new Map(), ''];
  const emit = (code) => (bits += code.toString(2).padStart(Math.min(12, 32 - Math.clz32(258 + table.size)), '0'));
  const emitPrefix = () => emit(table.get(prefix) ?? prefix.charCodeAt(0));
  for (const letter of bytes.toString('latin1')) {
    if (prefix && !table.has(prefix + letter)) {
      emitPrefix();
      table.set(prefix + letter, 258 + table.size);
      prefix = '';
      if (table.size === 3836) table = (emit(256), new Map());
    }
    prefix += letter;
  }
  emitPrefix();
  return Buffer.from(bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2)));
}

function packBits(bytes) {
  const packed = [0x80];
  for (let at = 0; at < bytes.length; at += 3) {
    const piece = [...bytes.subarray(at, at + 3)];
    packed.push(...(piece[0] === piece[1] && piece[1] === piece[2] ? [254, piece[0]] : [piece.length - 1, ...piece]));
  }
  return Buffer.from(packed);
}

export const COMPRESSORS = { 1: (bytes) => bytes, 5: lzw, 8: deflateSync, 32773: packBits, 50000: zstdCompressSync };

function encodeRow(row, stride, predictor, bigEndian) {
  const differences = (values) => values.map((value, i) => (i < stride ? value : value - values[i - stride]));
  if (predictor === 1) return bytesIn(row, bigEndian);
  const size = row.BYTES_PER_ELEMENT;
  const Words = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array }[size];
  if (predictor === 2) return bytesIn(differences(new Words(row.buffer)), bigEndian);
  const bytes = bytesIn(row, true);
  return differences(bytes.map((_, i) => bytes[(i % row.length) * size + Math.floor(i / row.length)]));
}

function directoryOf(image, bigEndian, append) {
  const { width, height, channels, complex, planar, tile, rowsPerStrip = height, absent = [], tags } = image;
  const { compression = 1, predictor = 1 } = image;
  const Samples = channels[0].constructor;
  const parts = complex ? 2 : 1;
  const [blockWidth, blockHeight] = tile ?? [width, rowsPerStrip];
  const planes = planar ? Object.values(Object.groupBy(channels, (_, index) => Math.floor(index / parts))) : [channels];
  const blocks = [];
  for (const plane of planes) {
    for (let top = 0; top < height; top += blockHeight) {
      for (let left = 0; left < width; left += blockWidth) {
        const rowAt = (y) =>
          new Samples(blockWidth * plane.length).map(
            (_, i) => plane[i % plane.length][y * width + left + Math.floor(i / plane.length)] ?? 0,
          );
        const rowCount = tile ? blockHeight : Math.min(blockHeight, height - top);
        const rows = Array.from({ length: rowCount }, (_, y) =>
          encodeRow(rowAt(top + y), plane.length, predictor, bigEndian),
        );
        blocks.push(absent.includes(blocks.length) ? Buffer.alloc(0) : COMPRESSORS[compression](Buffer.concat(rows)));
      }
    }
  }
  const offsets = Uint32Array.from(blocks, (block) => block.length && append(block));
  const lengths = Uint32Array.from(blocks, (block) => block.length);
  const perBand = (value) => new Uint16Array(channels.length / parts).fill(value);
  return {
    256: width,
    257: height,
    258: perBand(8 * Samples.BYTES_PER_ELEMENT * parts),
    259: compression,
    262: 1,
    277: channels.length / parts,
    284: planar ? 2 : 1,
    317: predictor,
    339: perBand(' UIF'.indexOf(Samples.name[0]) + (complex ? 3 : 0)),
    ...(tile
      ? { 322: blockWidth, 323: blockHeight, 324: offsets, 325: lengths }
      : { 273: offsets, 278: rowsPerStrip, 279: lengths }),
    ...tags,
  };
}

const FIELD_TYPES = { Uint8Array: 2, Uint16Array: 3, Uint32Array: 4, Float64Array: 12 };

/** Each image has `width`, `height` and `channels`, and perhaps a layout and `tags` by number. */
export function tiffOf(images, bigEndian = false) {
  const short = (value) => bytesIn(Uint16Array.of(value), bigEndian);
  const long = (value) => bytesIn(Uint32Array.of(value), bigEndian);
  const pieces = [];
  let size = 8;
  const append = (bytes) => (pieces.push(bytes), (size += bytes.length) - bytes.length);
  let next = 0;
  for (const image of [images].flat().toReversed()) {
    const entries = Object.entries(directoryOf(image, bigEndian, append)).map(([tag, value]) => {
      const array =
        typeof value === 'string'
          ? new TextEncoder().encode(value)
          : typeof value === 'number'
            ? Uint32Array.of(value)
            : value;
      const bytes = bytesIn(array, bigEndian);
      const place = bytes.length > 4 ? long(append(bytes)) : Buffer.concat([bytes], 4);
      return Buffer.concat([short(tag), short(FIELD_TYPES[array.constructor.name]), long(array.length), place]);
    });
    next = append(Buffer.concat([short(entries.length), ...entries, long(next)]));
  }
  return Buffer.concat([Buffer.from(bigEndian ? 'MM' : 'II'), short(42), long(next), ...pieces]);
}

/** The tags for GeoTIFF keys by number. A key in an array is written as a double. */
export function geoKeyTags(keys) {
  const doubles = [];
  const entries = Object.entries(keys).flatMap(([key, value]) =>
    Array.isArray(value) ? [key, 34736, 1, doubles.push(value[0]) - 1] : [key, 0, 1, value],
  );
  return { 34735: Uint16Array.of(1, 1, 0, entries.length / 4, ...entries), 34736: Float64Array.of(...doubles, 0, 0) };
}

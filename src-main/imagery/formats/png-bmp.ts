import { Transformer } from '@napi-rs/image';
import { UserError } from '../../errors.ts';
import { checkReaches, type ImageFile } from './file.ts';
import { checkDecodedWhole } from './limits.ts';
import { type Decoded, pictureOf } from './picture.ts';
import type { StoredImage } from './stored-image.ts';

/** Decoded channels by PNG colour type. A palette becomes RGBA. */
const PNG_CHANNELS: Record<number, number> = { 0: 1, 2: 3, 4: 2 };

const PNG_SIGNATURE_BYTES = 8;
const PNG_PIXEL_CHUNKS = ['IHDR', 'PLTE', 'IDAT', 'IEND'];

/** The header of OS/2 bitmaps, whose sides have 16 bits. */
const BMP_CORE_HEADER_BYTES = 12;

const BMP_RUN_LENGTH_CODES = [1, 2];

function decode(bytes: Uint8Array): Decoded {
  const picture = new Transformer(bytes);
  // The library numbers its colour types as grey, grey and alpha, RGB, RGBA: first in 8 bits, then in 16.
  const { width, height, colorType } = picture.metadataSync() as { width: number; height: number; colorType: number };
  const type = colorType < 4 ? 'u1' : 'u2';
  return { width, height, type, interleaved: (colorType % 4) + 1, pixels: picture.rawPixelsSync() };
}

/** The other chunks are left out, since the decoder would inflate a colour profile of any size. */
function chunksOf(png: Buffer): { chunks: Buffer[]; tags: StoredImage['tags']; exif?: Buffer } {
  const chunks = [png.subarray(0, PNG_SIGNATURE_BYTES)];
  const texts: string[][] = [];
  let exif: Buffer | undefined;
  // A chunk is its length, its type, its data and a checksum.
  for (let at = PNG_SIGNATURE_BYTES; at + 8 <= png.length;) {
    const [type, end] = [png.toString('latin1', at + 4, at + 8), at + 12 + png.readUInt32BE(at)];
    if (PNG_PIXEL_CHUNKS.includes(type)) chunks.push(png.subarray(at, end));
    if (type === 'tEXt') texts.push(png.toString('latin1', at + 8, end - 4).split('\0', 2));
    if (type === 'eXIf') exif = png.subarray(at + 8, end - 4);
    if (type === 'IEND') return { chunks, exif, tags: Object.fromEntries(texts) as StoredImage['tags'] };
    at = end;
  }
  throw new UserError('truncated: the PNG data ends early');
}

export function openPng(file: ImageFile): StoredImage {
  const header = file.read(16, 10);
  const [width, height, channels] = [header.readUInt32BE(0), header.readUInt32BE(4), PNG_CHANNELS[header[9]] ?? 4];
  checkDecodedWhole(width, height, channels * Math.ceil(header[8] / 8));
  const { chunks, ...facts } = chunksOf(file.read(0, file.size));
  return pictureOf({ format: 'png', width, height, ...facts, isColour: channels > 2 }, () =>
    decode(Buffer.concat(chunks)),
  );
}

export function openBmp(file: ImageFile): StoredImage {
  const header = file.read(0, 34);
  const isCore = header.readUInt32LE(14) === BMP_CORE_HEADER_BYTES;
  const sideBytes = isCore ? 2 : 4;
  // A negative height means rows from the top down.
  const [width, height] = [header.readIntLE(18, sideBytes), Math.abs(header.readIntLE(18 + sideBytes, sideBytes))];
  checkDecodedWhole(width, height, 4);
  // Writers often misstate the file's length, but that of plain rows follows from their size.
  const rowBytes = 4 * Math.ceil((width * header.readUInt16LE(20 + 2 * sideBytes)) / 32);
  const isRunLength = !isCore && BMP_RUN_LENGTH_CODES.includes(header.readUInt32LE(30));
  checkReaches(file, isRunLength ? header.readUInt32LE(2) : header.readUInt32LE(10) + rowBytes * height);
  return pictureOf({ format: 'bmp', width, height, isColour: true }, () => decode(file.read(0, file.size)));
}

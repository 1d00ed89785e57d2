// geotiff's own decoders put no bound on their output, write to the console, and can loop for ever on damaged LZW.
import { inflateSync, zstdDecompressSync } from 'node:zlib';
import { UserError } from '../../../errors.ts';
import { type Directory, numberIn, numbersIn, PHOTOMETRIC } from './directories.ts';

/** Returns at most `capacity` bytes. */
export type Decompress = (bytes: Buffer, capacity: number, directory: Directory) => Uint8Array | Promise<Uint8Array>;

/** One chunk with room to spare saves zlib from joining pieces. */
const within = (capacity: number): object => ({ maxOutputLength: capacity, chunkSize: capacity + 64 });
const deflate = (bytes: Buffer, capacity: number): Buffer => inflateSync(bytes, within(capacity));
const zstd = (bytes: Buffer, capacity: number): Buffer => zstdDecompressSync(bytes, within(capacity));

const LZW_CLEAR = 256;
const LZW_END = 257;
const LZW_MAX_BITS = 12;

/** Each string in the table is a run of the output, so the table holds only where each code's output began. */
function lzw(bytes: Buffer, capacity: number): Uint8Array {
  const output = new Uint8Array(capacity);
  const starts = new Uint32Array(2 ** LZW_MAX_BITS + 1);
  let [length, next, codeBits, bit] = [0, LZW_END + 1, 9, 0];
  while (length < capacity && bit + codeBits <= 8 * bytes.length) {
    const at = bit >>> 3;
    const window = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    const code = (window >> (24 - (bit & 7) - codeBits)) & ((1 << codeBits) - 1);
    bit += codeBits;
    if (code === LZW_END) break;
    if (code === LZW_CLEAR) {
      [next, codeBits] = [LZW_END + 1, 9];
      continue;
    }
    if (code >= next) throw new UserError('damaged: its LZW data is corrupt');
    if (next < starts.length) starts[next++] = length;
    if (code < LZW_CLEAR) output[length++] = code;
    else for (let from = starts[code], last = starts[code + 1]; from <= last;) output[length++] = output[from++];
    if (next === 1 << codeBits && codeBits < LZW_MAX_BITS) codeBits++;
  }
  return output.subarray(0, length);
}

function packBits(bytes: Buffer, capacity: number): Uint8Array {
  const output = Buffer.alloc(capacity);
  let length = 0;
  for (let at = 0; at < bytes.length - 1 && length < capacity;) {
    const header = bytes.readInt8(at++);
    if (header >= 0) length += bytes.copy(output, length, at, (at += header + 1));
    else if (header > -128) output.fill(bytes[at++], length, Math.min((length += 1 - header), capacity));
  }
  return output.subarray(0, length);
}

const START_OF_IMAGE = Buffer.from([0xff, 0xd8]);

/** Adobe's marker for channels that are stored as they are. Without it, a decoder takes any three for YCbCr. */
const NO_COLOUR_TRANSFORM = Buffer.from('\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\0', 'latin1');

const jpeg: Decompress = async (bytes, capacity, directory) => {
  const { decodeJpeg } = await import('../jpeg.ts');
  // The tables that all blocks share are a JPEG of their own, with a start and an end marker.
  const tables = Buffer.from(numbersIn(directory, 'JPEGTables')).subarray(2, -2);
  const marker = numberIn(directory, 'PhotometricInterpretation') === PHOTOMETRIC.yCbCr ? [] : [NO_COLOUR_TRANSFORM];
  const { pixels } = await decodeJpeg(Buffer.concat([START_OF_IMAGE, ...marker, tables, bytes.subarray(2)]));
  return pixels.subarray(0, capacity);
};

/** LERC's header and mask may make a block longer than its pixels. */
const lercRoom = (capacity: number): number => 2 * capacity + 1024;
let lercLoading: Promise<void> | undefined;

const lerc: Decompress = async (bytes, capacity, directory) => {
  const library = await import('lerc');
  await (lercLoading ??= library.load());
  const outer = [undefined, deflate, zstd][numbersIn(directory, 'LercParameters')[1]];
  const blob = new Uint8Array(outer?.(bytes, lercRoom(capacity)) ?? bytes).buffer;
  const { width, height, depthCount, bandCount } = library.getBlobInfo(blob);
  if (width * height * depthCount * bandCount > capacity) throw new UserError('damaged: a LERC block is too large');
  const { pixels: planes, mask, bandMasks } = library.decode(blob, { returnInterleaved: true });
  // Bands are interleaved in one plane, unless they are missing in different places.
  const samples = new (planes[0].constructor as Float32ArrayConstructor)(planes.length * planes[0].length);
  for (const [band, plane] of planes.entries()) {
    const isValid = bandMasks?.[band] ?? mask;
    for (let i = 0; i < plane.length; i++) {
      samples[i * planes.length + band] = isValid?.[Math.floor(i / depthCount)] === 0 ? NaN : plane[i];
    }
  }
  return new Uint8Array(samples.buffer);
};

export const UNCOMPRESSED = 1;
export const JPEG = 7;
export const LERC = 34887;

/** By the value of the Compression tag. Those with no decoder are here to be named when they are refused. */
export const COMPRESSIONS: Partial<Record<number, { name: string; decompress?: Decompress }>> = {
  [UNCOMPRESSED]: { name: 'none', decompress: (bytes) => bytes },
  3: { name: 'CCITT fax' },
  4: { name: 'CCITT fax' },
  5: { name: 'LZW', decompress: lzw },
  6: { name: 'old-style JPEG' },
  [JPEG]: { name: 'JPEG', decompress: jpeg },
  8: { name: 'Deflate', decompress: deflate },
  32773: { name: 'PackBits', decompress: packBits },
  32946: { name: 'Deflate', decompress: deflate },
  34712: { name: 'JPEG 2000' },
  [LERC]: { name: 'LERC', decompress: lerc },
  34925: { name: 'LZMA' },
  50000: { name: 'Zstandard', decompress: zstd },
  50001: { name: 'WebP' },
  50002: { name: 'JPEG XL' },
};

import load, { type JPEGDecoder } from '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs';
import { UserError } from '../../errors.ts';
import type { ImageFile } from './file.ts';
import { checkDecodedWhole } from './limits.ts';
import { type Decoded, pictureOf } from './picture.ts';
import type { StoredImage } from './stored-image.ts';

const START_OF_SCAN = Buffer.from([0xff, 0xda]);
const END_OF_IMAGE = Buffer.from([0xff, 0xd9]);
const EXIF_MARKER = 0xe1;

/** Far more than any picture has before its first scan. */
const MAX_SEGMENTS = 4096;

/** A progressive JPEG keeps two bytes of coefficients beside each decoded byte. */
const BYTES_PER_SAMPLE = 3;

/** WebAssembly memory never shrinks, so a decoder is dropped after an image larger than this. */
const REUSE_BELOW_PIXELS = 2 ** 24;

/** Even a blank 8 x 8 block takes a bit, so a shorter file is refused before its declared size is allocated. */
const MAX_PIXELS_PER_BYTE = 64 * 8;

const looksWhole = (bytes: Buffer): boolean => bytes.lastIndexOf(END_OF_IMAGE) > bytes.lastIndexOf(START_OF_SCAN);

const silence = (): void => undefined;
let loading: Promise<JPEGDecoder> | undefined;

/** Runs `use` on libjpeg-turbo which, unlike most decoders, refuses damaged data instead of padding it with grey. */
async function withDecoder<T>(bytes: Buffer, use: (decoder: JPEGDecoder) => T): Promise<T> {
  loading ??= load({ print: silence, printErr: silence }).then((library) => new library.JPEGDecoder());
  const decoder = await loading;
  try {
    decoder.getEncodedBuffer(bytes.length).set(bytes);
    decoder.readHeader();
    const { width, height, componentCount } = decoder.getFrameInfo();
    checkDecodedWhole(width, height, componentCount * BYTES_PER_SAMPLE);
    if (width * height > bytes.length * MAX_PIXELS_PER_BYTE) {
      throw new UserError(`truncated: ${bytes.length} bytes cannot hold the declared ${width} x ${height} pixels`);
    }
    if (width * height > REUSE_BELOW_PIXELS) loading = undefined;
    return use(decoder);
  } catch (error) {
    if (error instanceof UserError) throw error;
    // A fault leaks the decoder's memory.
    loading = undefined;
    throw new UserError(
      looksWhole(bytes)
        ? 'damaged: the JPEG data is corrupt, departs from the standard, or is not 8-bit grey or RGB'
        : 'truncated: the JPEG data ends early',
    );
  }
}

export function decodeJpeg(bytes: Buffer): Promise<Decoded> {
  return withDecoder(bytes, (decoder) => {
    decoder.decode();
    const { width, height } = decoder.getFrameInfo();
    const pixels = decoder.getDecodedBuffer().slice();
    return { width, height, type: 'u1', interleaved: pixels.length / (width * height), pixels };
  });
}

/** The file without the spare bytes that some writers leave between its first segments, and its EXIF data. */
function segmentsOf(file: Buffer): { bytes: Buffer; exif?: Buffer } {
  const kept = [file.subarray(0, 2)];
  let exif: Buffer | undefined;
  // A segment is 0xff, a marker and a length. Neither 0 nor another 0xff is a marker.
  for (let at = file.indexOf(0xff, 2); at >= 0 && at + 4 <= file.length; at = file.indexOf(0xff, at)) {
    const marker = file[at + 1];
    if (marker === START_OF_SCAN[1]) return { bytes: Buffer.concat([...kept, file.subarray(at)]), exif };
    if (marker === 0 || marker === 0xff) at++;
    else {
      const segment = file.subarray(at, (at += 2 + file.readUInt16BE(at + 2)));
      if (marker === EXIF_MARKER && segment.toString('latin1', 4, 8) === 'Exif') exif ??= segment.subarray(10);
      if (kept.push(segment) > MAX_SEGMENTS) break;
    }
  }
  return { bytes: file };
}

/**
 * Some writers pad the last scan with a run of one byte. Other spare bytes there are what damaged data leaves over, and
 * cannot be told from it. The scan's own last byte may be one of the run.
 */
async function decodePadded(bytes: Buffer): Promise<Decoded> {
  try {
    return await decodeJpeg(bytes);
  } catch (fault) {
    const end = bytes.lastIndexOf(END_OF_IMAGE);
    let start = end - 1;
    while (start > 0 && bytes[start - 1] === bytes[start]) start--;
    for (const length of start < end - 1 ? [start, start + 1] : []) {
      const decoded = await decodeJpeg(Buffer.concat([bytes.subarray(0, length), END_OF_IMAGE])).catch(() => undefined);
      if (decoded) return decoded;
    }
    throw fault;
  }
}

export async function open(file: ImageFile): Promise<StoredImage> {
  const { bytes, exif } = segmentsOf(file.read(0, file.size));
  const { width, height, componentCount } = await withDecoder(bytes, (decoder) => decoder.getFrameInfo());
  // Bytes after the end marker can make a whole file look cut short, so decoding has the last word.
  if (!looksWhole(bytes)) await decodePadded(bytes);
  return pictureOf({ format: 'jpeg', width, height, exif, isColour: componentCount > 1 }, () => decodePadded(bytes));
}

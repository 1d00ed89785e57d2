import load, { type JPEGDecoder } from '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs';
import { UserError } from '../../errors.ts';
import type { ImageFile } from './file.ts';
import { checkDecodedWhole } from './limits.ts';
import { type Decoded, pictureOf } from './picture.ts';
import type { StoredImage } from './stored-image.ts';

const START_OF_SCAN = Buffer.from([0xff, 0xda]);
const END_OF_IMAGE = Buffer.from([0xff, 0xd9]);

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

export async function open(file: ImageFile): Promise<StoredImage> {
  const bytes = file.read(0, file.size);
  const { width, height, componentCount } = await withDecoder(bytes, (decoder) => decoder.getFrameInfo());
  // Bytes after the end marker can make a whole file look cut short, so decoding has the last word.
  if (!looksWhole(bytes)) await decodeJpeg(bytes);
  return pictureOf({ format: 'jpeg', width, height, isColour: componentCount > 1 }, () => decodeJpeg(bytes));
}

import load, { type JPEGDecoder } from '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs';
import { UserError } from '../../errors.ts';
import type { Raw } from './blocks.ts';
import type { ImageFile } from './file.ts';
import { checkDecodedWhole } from './limits.ts';
import { pictureOf } from './picture.ts';
import type { StoredImage } from './stored-image.ts';

const END_OF_IMAGE = Buffer.from([0xff, 0xd9]);

/** A progressive JPEG keeps two bytes of coefficients beside each decoded byte. */
const BYTES_PER_SAMPLE = 3;

/** WebAssembly memory never shrinks, so a decoder is dropped after an image larger than this. */
const REUSE_BELOW_BYTES = 2 ** 24;

/** Even a blank 8 x 8 block takes a bit, so a shorter file is refused before its declared size is allocated. */
const MAX_PIXELS_PER_BYTE = 64 * 8;

const silence = (): void => undefined;
let loading: Promise<JPEGDecoder> | undefined;

/** Decodes with libjpeg-turbo which, unlike most decoders, refuses damaged data instead of padding it with grey. */
export async function decodeJpeg(bytes: Buffer): Promise<Raw & { pixels: Uint8Array }> {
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
    decoder.decode();
    const pixels = decoder.getDecodedBuffer().slice();
    if (pixels.length > REUSE_BELOW_BYTES) loading = undefined;
    return { width, height, type: 'u1', interleaved: pixels.length / (width * height), pixels };
  } catch (error) {
    if (error instanceof UserError) throw error;
    // A fault leaks the decoder's memory.
    loading = undefined;
    throw new UserError(
      bytes.includes(END_OF_IMAGE, -2)
        ? 'damaged: the JPEG data is corrupt, or is not 8-bit grey or colour'
        : 'truncated: the JPEG data ends early',
    );
  }
}

export async function open(file: ImageFile): Promise<StoredImage> {
  const { pixels, ...raw } = await decodeJpeg(file.read(0, file.size));
  return pictureOf('jpeg', raw, pixels);
}

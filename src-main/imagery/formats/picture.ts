import { type Raw, rawReader } from './blocks.ts';
import { colourBands } from './colour.ts';
import { numbersOf } from './samples.ts';
import { bandsNamed, type StoredImage } from './stored-image.ts';

/** A decoded JPEG, PNG or BMP: grey or RGB, each with or without alpha, which is ignored. */
export function pictureOf(format: string, raw: Raw, pixels: Uint8Array): StoredImage {
  const read = rawReader(raw, [{ samples: numbersOf(pixels, raw.type) }]);
  const bands = raw.interleaved < 3 ? { bands: bandsNamed(['grey']), read } : colourBands(read);
  return { format, width: raw.width, height: raw.height, ...bands };
}

import { UserError } from '../../errors.ts';
import { type Raw, rawReader } from './blocks.ts';
import { colourBands } from './colour.ts';
import { numbersOf } from './samples.ts';
import { bandsNamed, type ReadChannels, type StoredImage } from './stored-image.ts';

/** Grey or RGB, each with or without alpha, which is ignored. */
export interface Decoded extends Raw {
  pixels: Uint8Array;
}

interface Header extends Pick<StoredImage, 'format' | 'width' | 'height' | 'tags'> {
  isColour: boolean;
}

/** A JPEG, PNG or BMP. It is decoded whole on the first read, since some callers want only its size. */
export function pictureOf({ isColour, ...header }: Header, decode: () => Decoded | Promise<Decoded>): StoredImage {
  const load = async (): Promise<ReadChannels> => {
    const { pixels, ...raw } = await decode();
    if (raw.width !== header.width || raw.height !== header.height)
      throw new UserError('damaged: it misstates its size');
    return rawReader(raw, [{ samples: numbersOf(pixels, raw.type) }]);
  };
  let loading: Promise<ReadChannels> | undefined;
  const read: ReadChannels = async (...window) => (await (loading ??= load()))(...window);
  return { ...header, ...(isColour ? colourBands(read) : { bands: bandsNamed(['grey']), read }) };
}

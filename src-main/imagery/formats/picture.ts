import { UserError } from '../../errors.ts';
import { type Raw, rawReader } from './blocks.ts';
import { colourBands } from './colour.ts';
import { isQuarterTurn, ORIENTATION_FACT, orientationOf, uprightBytes } from './exif.ts';
import { numbersOf } from './samples.ts';
import { bandsNamed, type ReadChannels, type StoredImage } from './stored-image.ts';

/** Grey or RGB, each with or without alpha, which is ignored. */
export interface Decoded extends Raw {
  pixels: Uint8Array;
}

interface Header extends Pick<StoredImage, 'format' | 'width' | 'height' | 'tags'> {
  isColour: boolean;
  exif?: Buffer;
}

/** A JPEG, PNG or BMP. It is decoded whole on the first read, since some callers want only its size. */
export function pictureOf(
  { isColour, exif, ...header }: Header,
  decode: () => Decoded | Promise<Decoded>,
): StoredImage {
  const orientation = orientationOf(exif);
  const { width, height } = header;
  const size = isQuarterTurn(orientation) ? { width: height, height: width } : { width, height };
  const load = async (): Promise<ReadChannels> => {
    const { pixels, ...raw } = await decode();
    if (raw.width !== width || raw.height !== height) throw new UserError('damaged: it misstates its size');
    const upright = orientation === 1 ? pixels : uprightBytes(pixels, raw, orientation);
    return rawReader({ ...raw, ...size }, [{ samples: numbersOf(upright, raw.type) }]);
  };
  let loading: Promise<ReadChannels> | undefined;
  const read: ReadChannels = async (...window) => (await (loading ??= load()))(...window);
  const metadata = { [ORIENTATION_FACT]: orientation === 1 ? undefined : orientation };
  return { ...header, ...size, metadata, ...(isColour ? colourBands(read) : { bands: bandsNamed(['grey']), read }) };
}

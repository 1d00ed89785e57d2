import { GeoTIFFImage } from 'geotiff';
import { LRUCache } from 'lru-cache';
import { UserError } from '../../../errors.ts';
import type { Samples } from '../../pixels.ts';
import { colourBands, greyLevel } from '../colour.ts';
import type { ImageFile } from '../file.ts';
import { describeType, isSigned, lookedUp } from '../samples.ts';
import { bandsNamed, numbered, pairedBands, type ReadChannels, type StoredImage } from '../stored-image.ts';
import { type Directory, numberIn, numbersIn, readDirectories, textIn } from './directories.ts';
import { georeferenceOf } from './georeference.ts';
import { type BlockCache, type Level, openLevel } from './level.ts';
import { withOverviews } from './overviews.ts';

/** Holds 1,500 rows of a Sentinel-1 swath, so that windows side by side do not decode its strips again. */
const CACHE_BYTES = 128 * 2 ** 20;

const PHOTOMETRIC = { whiteIsZero: 0, blackIsZero: 1, rgb: 2, palette: 3, yCbCr: 6 };
const SUBFILE = { image: 0, overview: 1, page: 2 };

const subfileOf = (directory: Directory): number => (numberIn(directory, 'NewSubfileType') ?? 0) & ~SUBFILE.page;

/** The grey level of each stored value, where that is not the value itself. */
function greyTableOf(directory: Directory, { type, bits }: Level, photometric: number): Float32Array | undefined {
  if (type !== 'u1' && type !== 'u2') return undefined;
  const length = 2 ** bits;
  if (photometric === PHOTOMETRIC.whiteIsZero) return Float32Array.from({ length }, (_, value) => length - 1 - value);
  if (photometric !== PHOTOMETRIC.palette) return undefined;
  const colours = Array.from(numbersIn(directory, 'ColorMap'));
  if (colours.length < 3 * length) throw new UserError('damaged: its palette is too short');
  // Colours should have 16 bits, but some writers give 8.
  const shift = colours.some((colour) => colour > 0xff) ? 8 : 0;
  const colour = (channel: number, value: number): number => colours[channel * length + value] >> shift;
  return Float32Array.from({ length }, (_, value) => greyLevel(colour(0, value), colour(1, value), colour(2, value)));
}

/** A pixel is missing only if all its channels are. GDAL leaves a missing complex pixel's imaginary part at zero. */
function markNodata(channels: Samples[], nodata: number): Samples[] {
  if (!channels[0].includes(nodata)) return channels;
  const marked = channels.map((values) => (values instanceof Float32Array ? values : new Float32Array(values)));
  const [first, ...others] = marked;
  for (let i = 0; i < first.length; i++) {
    if (first[i] !== nodata) continue;
    if (others.length > 0 && others.some((values) => values[i] !== nodata && values[i] !== 0)) continue;
    for (let channel = 0; channel < marked.length; channel++) marked[channel][i] = NaN;
  }
  return marked;
}

async function bandsOf(
  image: GeoTIFFImage,
  level: Level,
  read: ReadChannels,
  isColour: boolean,
): Promise<Pick<StoredImage, 'bands' | 'read'>> {
  const extras = Array.from(numbersIn(image.fileDirectory, 'ExtraSamples'));
  const hasAlpha = level.bandCount > 1 && Boolean(extras.at(-1));
  const numbers = numbered(level.bandCount - Number(hasAlpha));
  const facts = await Promise.all(numbers.map((_, band) => image.getGDALMetadata(band)));
  const described = facts.map((fact) => fact?.DESCRIPTION as string | undefined);
  if (isColour && numbers.length === 3 && !described.some(Boolean)) return colourBands(read);
  const names = numbers.map((number, band) => (described[band]?.length ? described[band] : number));
  const distinct = new Set(names).size === names.length ? names : numbers;
  return { bands: level.complex ? bandsNamed(distinct, true) : pairedBands(distinct), read };
}

export async function open(file: ImageFile): Promise<StoredImage> {
  const directories = await readDirectories(file);
  const directory = directories.find((each) => subfileOf(each) === SUBFILE.image) ?? directories[0];
  const cache: BlockCache = new LRUCache({ maxSize: CACHE_BYTES });
  const level = openLevel(file, directory, cache);
  const later = directories.slice(directories.indexOf(directory) + 1);
  const nextPage = later.findIndex((each) => subfileOf(each) === SUBFILE.image);
  const overviews = (nextPage < 0 ? later : later.slice(0, nextPage)).filter(
    (each) => subfileOf(each) === SUBFILE.overview,
  );
  const readStored = withOverviews(
    level,
    overviews.map((each) => openLevel(file, each, cache)),
  );

  const stated = numberIn(directory, 'PhotometricInterpretation') ?? PHOTOMETRIC.blackIsZero;
  const photometric = stated === PHOTOMETRIC.yCbCr && level.compression === 'JPEG' ? PHOTOMETRIC.rgb : stated;
  if (photometric > PHOTOMETRIC.palette) throw new UserError('its colours are neither grey, RGB nor a palette');
  const { width, height, block, type, nodata } = level;
  const greyTable = greyTableOf(directory, level, photometric);
  if (greyTable && nodata !== undefined) greyTable[nodata] = NaN;
  const read: ReadChannels = async (channels, region, step) => {
    const stored = await readStored(channels, region, step);
    if (greyTable) return stored.map((values) => lookedUp(values, greyTable));
    return nodata === undefined ? stored : markNodata(stored, nodata);
  };

  const image = new GeoTIFFImage(directory, true, false, undefined as never);
  const georeference = await georeferenceOf(directory, level);
  return {
    format: 'geotiff',
    width,
    height,
    block,
    hasOverviews: overviews.length > 0,
    signed: isSigned(type),
    ...(await bandsOf(image, level, read, photometric === PHOTOMETRIC.rgb && !isSigned(type))),
    ...georeference,
    metadata: {
      Samples: describeType(type),
      Compression: level.compression,
      Overviews: overviews.length || undefined,
      Pages: nextPage < 0 ? undefined : 'several, of which the first is read',
      'Nodata value': textIn(directory, 'GDAL_NODATA'),
      ...georeference.metadata,
      Description: textIn(directory, 'ImageDescription')?.slice(0, 200),
      Software: textIn(directory, 'Software'),
    },
  };
}

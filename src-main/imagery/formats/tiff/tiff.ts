import { GeoTIFFImage } from 'geotiff';
import { LRUCache } from 'lru-cache';
import { UserError } from '../../../errors.ts';
import { colourBands, greyLevel } from '../colour.ts';
import type { ImageFile } from '../file.ts';
import { describeType, isSigned, lookedUp } from '../samples.ts';
import { type Band, bandsNamed, numbered, pairedBands, type ReadChannels, type StoredImage } from '../stored-image.ts';
import { COMPRESSIONS, UNCOMPRESSED } from './compressions.ts';
import { type Directory, numberIn, numbersIn, PHOTOMETRIC, readDirectories, textIn } from './directories.ts';
import { georeferenceOf } from './georeference.ts';
import { type BlockCache, type Level, openLevel } from './level.ts';
import { withMask, withNodata } from './nodata.ts';
import { withOverviews } from './overviews.ts';

/** Holds 1,500 rows of a Sentinel-1 swath, so that windows side by side do not decode its strips again. */
const CACHE_BYTES = 128 * 2 ** 20;

const SUBFILE = { image: 0, overview: 1, page: 2, mask: 4 };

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
  if (level.complex) return { bands: bandsNamed(distinct, true), read };
  const withUnit = (band: Band): Band => ({ ...band, unit: facts[band.channels[0]]?.UNITTYPE as string | undefined });
  return { bands: pairedBands(distinct).map(withUnit), read };
}

export async function open(file: ImageFile): Promise<StoredImage> {
  const directories = await readDirectories(file);
  const directory = directories.find((each) => subfileOf(each) === SUBFILE.image) ?? directories[0];
  const cache: BlockCache = new LRUCache({ maxSize: CACHE_BYTES });
  const level = openLevel(file, directory, cache);
  const later = directories.slice(directories.indexOf(directory) + 1);
  const nextPage = later.findIndex((each) => subfileOf(each) === SUBFILE.image);
  // An overview that cannot be decoded, as one in WebP, is no reason to refuse the image.
  const levelsOf = (subfile: number): Level[] =>
    (nextPage < 0 ? later : later.slice(0, nextPage))
      .filter((each) => subfileOf(each) === subfile)
      .filter((each) => COMPRESSIONS[numberIn(each, 'Compression') ?? UNCOMPRESSED]?.decompress)
      .map((each) => openLevel(file, each, cache));
  const overviews = levelsOf(SUBFILE.overview);
  const readStored = withOverviews(level, overviews);

  const stated = numberIn(directory, 'PhotometricInterpretation') ?? PHOTOMETRIC.blackIsZero;
  const photometric = stated === PHOTOMETRIC.yCbCr && level.compression === 'JPEG' ? PHOTOMETRIC.rgb : stated;
  if (photometric > PHOTOMETRIC.palette) throw new UserError('its colours are neither grey, RGB nor a palette');
  const { width, height, block, type, nodata } = level;
  const greyTable = greyTableOf(directory, level, photometric);
  if (greyTable && nodata !== undefined) greyTable[nodata] = NaN;
  const readValues: ReadChannels = greyTable
    ? async (...window) => (await readStored(...window)).map((values) => lookedUp(values, greyTable))
    : withNodata(readStored, nodata);
  const mask = levelsOf(SUBFILE.mask).find((each) => each.width === width && each.height === height);
  const read = mask ? withMask(readValues, withOverviews(mask, levelsOf(SUBFILE.mask | SUBFILE.overview))) : readValues;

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

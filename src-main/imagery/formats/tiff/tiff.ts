import { LRUCache } from 'lru-cache';
import { UserError } from '../../../errors.ts';
import { type BandFacts, bandsFrom } from '../band-facts.ts';
import { colourBands, greyLevel } from '../colour.ts';
import type { ImageFile } from '../file.ts';
import { describeType, isSigned, lookedUp } from '../samples.ts';
import { numbered, type ReadChannels, type StoredImage } from '../stored-image.ts';
import { COMPRESSIONS, UNCOMPRESSED } from './compressions.ts';
import { type Directory, numberIn, numbersIn, PHOTOMETRIC, readDirectories, textIn } from './directories.ts';
import { type GdalItems, gdalItemsOf } from './gdal-items.ts';
import { georeferenceOf } from './georeference.ts';
import { type BlockCache, type Level, openLevel } from './level.ts';
import { withMask, withNodata } from '../nodata.ts';
import { withOverviews } from './overviews.ts';

/** Holds 1,500 rows of a Sentinel-1 swath, so that windows side by side do not decode its strips again. */
const CACHE_BYTES = 128 * 2 ** 20;

const SUBFILE = { image: 0, overview: 1, page: 2, mask: 4 };

const DIMAP_TAG = 65000;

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

function bandsOf(
  directory: Directory,
  level: Level,
  read: ReadChannels,
  items: GdalItems,
  isColour: boolean,
): Pick<StoredImage, 'bands' | 'read'> {
  const extras = Array.from(numbersIn(directory, 'ExtraSamples'));
  const hasAlpha = level.bandCount > 1 && Boolean(extras.at(-1));
  const facts = numbered(level.bandCount - Number(hasAlpha)).map((_, band): BandFacts => {
    const { DESCRIPTION: name, UNITTYPE: unit, SCALE: gain = 1, OFFSET: offset = 0 } = items(band);
    return { name, unit, gain: Number(gain), offset: Number(offset) };
  });
  if (isColour && facts.length === 3 && !facts.some(({ name }) => name)) return colourBands(read);
  return bandsFrom(facts, read, level.complex);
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

  const items = gdalItemsOf(directory);
  const description = textIn(directory, 'ImageDescription');
  const georeference = await georeferenceOf(directory, level);
  return {
    format: 'geotiff',
    width,
    height,
    block,
    hasOverviews: overviews.length > 0,
    signed: isSigned(type),
    ...bandsOf(directory, level, read, items, photometric === PHOTOMETRIC.rgb && !isSigned(type)),
    tags: { ...items(), ImageDescription: description, DIMAP: textIn(directory, DIMAP_TAG) },
    geoKeys: directory.parseGeoKeyDirectory() ?? undefined,
    ...georeference,
    metadata: {
      Samples: describeType(type),
      Compression: level.compression,
      Overviews: overviews.length || undefined,
      Pages: nextPage < 0 ? undefined : 'several, of which the first is read',
      'Nodata value': textIn(directory, 'GDAL_NODATA'),
      ...georeference.metadata,
      Description: description?.startsWith('{') ? undefined : description?.slice(0, 200),
      Software: textIn(directory, 'Software'),
    },
  };
}

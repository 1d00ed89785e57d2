// ENVI: plain samples in one file, and a text header in another.
import { radians } from '../../../src-preload/shared/geometry.ts';
import { UserError } from '../../errors.ts';
import { type BandFacts, bandsFrom } from './band-facts.ts';
import { blockReader } from './blocks.ts';
import { checkReaches, type ImageFile } from './file.ts';
import { type Affine, onMapGrid, onTiePoints } from './georeference.ts';
import { checkBandCount, checkSize } from './limits.ts';
import { nodataOf } from './nodata.ts';
import { bytesOf, describeType, isSigned, type SampleType } from './samples.ts';
import { described, type Description, numbered, type StoredImage } from './stored-image.ts';

type Header = Partial<Record<string, string>>;

/** By `data type`. */
const SAMPLE_TYPES: Partial<Record<string, SampleType>> = {
  ...{ 1: 'u1', 2: 'i2', 3: 'i4', 4: 'f4', 5: 'f8', 6: 'f4', 9: 'f8' },
  ...{ 12: 'u2', 13: 'u4', 14: 'i8', 15: 'u8' },
};
const COMPLEX_TYPES = ['6', '9'];

/** The EPSG codes before those of zone 1. */
const UTM_CODES: Partial<Record<string, number>> = { north: 32600, south: 32700 };

const listOf = (value = ''): string[] => value.split(',').map((item) => item.trim());

function headerOf(text: string): Header {
  const fields = text.replaceAll('\r', '\n').matchAll(/^([^=\n{}]+)=[ \t]*(?:\{([^{}]*)\}|(.*))/gm);
  return Object.fromEntries(
    fields.map(([, name, list, value]) => [name.trim().toLowerCase(), ((list as string | undefined) ?? value).trim()]),
  );
}

/** Both kinds of reference count pixels from 1, at the first one's corner. */
async function georeferenceOf(image: StoredImage, header: Header): Promise<Description> {
  if (!header['map info']) {
    const numbers = listOf(header['geo points']).map(Number);
    const points = Array.from({ length: Math.floor(numbers.length / 4) }, (_, index) => {
      const [x, y, lat, lon] = numbers.slice(4 * index, 4 * index + 4);
      return { x: x - 1, y: y - 1, lat, lon };
    });
    return points.length > 0 ? onTiePoints(image, points) : {};
  }
  const info = header['map info'].toLowerCase();
  const [projection, ...fields] = listOf(info);
  const { coordinateSystemOf, coordinateSystemIn } = await import('../geolocation/coordinate-system.ts');
  const wkt = header['coordinate system string'];
  const keys =
    projection === 'utm' && !/units *= *(?!met)\w/.test(info)
      ? { ProjectedCSTypeGeoKey: Number(UTM_CODES[fields[7]]) + Number(fields[6]) }
      : projection === 'geographic lat/lon' && { GeographicTypeGeoKey: 4326 };
  const system = wkt ? await coordinateSystemIn(wkt) : keys && /wgs-?84/.test(info) && (await coordinateSystemOf(keys));
  if (!system) return {};
  const [i, j, x, y, sizeX, sizeY] = fields.map(Number);
  const turnRad = radians(Number(/rotation *= *([^,]+)/.exec(info)?.[1] ?? 0));
  const [cos, sin] = [Math.cos(turnRad), Math.sin(turnRad)];
  const [a, b, d, e] = [sizeX * cos, sizeY * sin, sizeX * sin, -sizeY * cos];
  const affine: Affine = [a, b, x - a * (i - 1) - b * (j - 1), d, e, y - d * (i - 1) - e * (j - 1)];
  return onMapGrid(image, system, affine);
}

/** The samples as they are stored, with none of the header's names, scaling or positions. */
export function openSamples(file: ImageFile, headerText: string): StoredImage {
  const header = headerOf(headerText);
  const [width, height, bandCount] = [header.samples, header.lines, header.bands ?? 1].map(Number);
  checkSize(width, height);
  checkBandCount(bandCount);
  const code = header['data type'] ?? '';
  const type = SAMPLE_TYPES[code];
  if (!type) throw new UserError(`ENVI's data type ${code} is not supported`);
  if (header['file compression'] === '1') throw new UserError('compressed ENVI files are not read: unpack it first');
  const parts = COMPLEX_TYPES.includes(code) ? 2 : 1;
  const order = header.interleave?.toLowerCase() ?? 'bsq';
  const pixelsApart = { bsq: width * height, bil: width, bip: 1 }[order];
  if (!pixelsApart) throw new UserError(`damaged: its ENVI header has an unknown interleave, ${order}`);
  const offset = Number(header['header offset'] ?? 0);
  checkReaches(file, offset + width * height * bandCount * parts * bytesOf(type));
  return {
    format: 'envi',
    width,
    height,
    signed: isSigned(type),
    metadata: { Samples: describeType(type) },
    ...bandsFrom(
      numbered(bandCount).map(() => ({})),
      blockReader({
        type,
        block: { width, height },
        pixelStride: parts * (order === 'bip' ? bandCount : 1),
        rowStride: parts * width * (order === 'bsq' ? 1 : bandCount),
        place: (channel) => ({
          plane: 0,
          start: Math.floor(channel / parts) * pixelsApart * parts + (channel % parts),
        }),
        blockAt: () => ({ file, offset, bigEndian: header['byte order'] === '1' }),
      }),
      parts === 2,
    ),
  };
}

export async function open(file: ImageFile, headerText: string): Promise<StoredImage> {
  const [image, header] = [openSamples(file, headerText), headerOf(headerText)];
  const entry = (field: string, band: number): string | undefined => header[field] && listOf(header[field])[band];
  const facts = image.bands.map((_, band): BandFacts => ({
    name: entry('band names', band),
    gain: Number(entry('data gain values', band) ?? 1),
    offset: Number(entry('data offset values', band) ?? 0),
    nodata: nodataOf(header['data ignore value'], 'f4'),
  }));
  return described(image, {
    ...bandsFrom(facts, image.read, image.bands[0].channels.length === 2),
    ...(await georeferenceOf(image, header)),
    time: header['acquisition time'],
  });
}

import { UserError } from '../../../errors.ts';
import { colourBands, greyLevel } from '../colour.ts';
import type { ImageFile } from '../file.ts';
import { checkSize } from '../limits.ts';
import { describeType, fromPolar, isSigned, lookedUp } from '../samples.ts';
import { bandsNamed, numbered, pairedBands, type ReadChannels, type StoredImage } from '../stored-image.ts';
import { cornerModel } from './corners.ts';
import { isComplex, sampleTypeOf, stackReader } from './pixels.ts';
import { type ImageSegment, readSegments } from './segments.ts';
import { amplitudeTable, describeSicd, processedBandOf } from './sicd.ts';
import { withSidd } from './sidd.ts';
import { Element } from '../xml.ts';

type Bands = Pick<StoredImage, 'bands' | 'read'>;

const RADIANS_PER_PHASE_BYTE = (2 * Math.PI) / 256;

/** An image over 10 GB is split by rows. Other segments are legends or further products, and are left out. */
function firstImageOf(segments: ImageSegment[], statedHeight: number): ImageSegment[] {
  const layoutOf = ({ width, valueType, bits, bands }: ImageSegment): string =>
    [width, valueType, bits, bands.length].join();
  const stack = segments.slice(0, 1);
  let height = stack[0].height;
  for (const segment of segments.slice(1)) {
    const continues = statedHeight ? height < statedHeight : segment.rowOffset === stack.at(-1)?.height;
    if (!continues || layoutOf(segment) !== layoutOf(stack[0])) break;
    stack.push(segment);
    height += segment.height;
  }
  return stack;
}

function sicdBands(sicd: Element, segment: ImageSegment, read: ReadChannels): Bands {
  if (segment.bands.length !== (isComplex(segment) ? 1 : 2)) throw new UserError('damaged: a SICD must have two bands');
  const bands = bandsNamed(
    [sicd.text('ImageFormation/TxRcvPolarizationProc')?.replace(/^(.):(.)$/, '$1$2') ?? '1'],
    true,
  );
  if (sicd.text('ImageData/PixelType') !== 'AMP8I_PHS8I') return { bands, read };
  const table = amplitudeTable(sicd);
  return {
    bands,
    async read(channels, region, step) {
      const [amplitudes, phases] = await read(channels, region, step);
      return fromPolar(lookedUp(amplitudes, table), phases, RADIANS_PER_PHASE_BYTE);
    },
  };
}

function plainBands(segment: ImageSegment, read: ReadChannels): Bands {
  const roles = segment.bands.map(({ role }) => role);
  if (roles.join('') === 'RGB') return colourBands(read);
  const names = roles.every(Boolean) && new Set(roles).size === roles.length ? roles : numbered(roles.length);
  const bands = isComplex(segment) ? bandsNamed(names, true) : pairedBands(names);
  const { lookupTables } = segment.bands[0];
  if (lookupTables.length === 0 || roles.length > 1) return { bands, read };
  // Three tables are red, green and blue. One or two are the bytes of a grey level, the high one first.
  const greys = Float32Array.from(lookupTables[0], (_, value) => {
    const bytes = lookupTables.map((table) => table[value]);
    return bytes.length === 3 ? greyLevel(bytes[0], bytes[1], bytes[2]) : bytes.reduce((high, low) => 256 * high + low);
  });
  return { bands, read: async (...window) => (await read(...window)).map((values) => lookedUp(values, greys)) };
}

export async function open(file: ImageFile): Promise<StoredImage> {
  const { images, sicdXml = '', siddXml = '' } = readSegments(file);
  if (images.length === 0) throw new UserError('the NITF file holds no image');
  const [source, sidd] = [Element.parse(sicdXml).all('SICD').at(0), Element.parse(siddXml).all('SIDD').at(0)];
  const sicd = sidd ? undefined : source;
  const statedHeight = sicd?.number('ImageData/NumRows') ?? sidd?.number('Measurement/PixelFootprint/Row') ?? NaN;
  const stack = firstImageOf(images, statedHeight);
  const [first] = stack;
  const height = stack.reduce((total, segment) => total + segment.height, 0);
  checkSize(first.width, height);
  if (sicd && height < statedHeight) {
    throw new UserError(`damaged: it holds ${height} of the ${statedHeight} rows that it declares`);
  }

  const read = stackReader(file, stack);
  const type = sampleTypeOf(first);
  const description = sicd
    ? describeSicd(sicd)
    : sidd
      ? {}
      : { metadata: { Title: first.title, Sensor: first.source } };
  const image: StoredImage = {
    format: sicd ? 'sicd' : sidd ? 'sidd' : 'nitf',
    width: first.width,
    height,
    block: first.blocksAcross > 1 ? first.block : undefined,
    signed: isSigned(type),
    ...(sicd ? sicdBands(sicd, first, read) : plainBands(first, read)),
    ...description,
    locate: description.locate ?? (await cornerModel(stack, height, sicd)),
    metadata: { ...description.metadata, Samples: describeType(type) },
  };
  return sidd ? withSidd({ ...image, radar: source && processedBandOf(source) }, sidd) : image;
}

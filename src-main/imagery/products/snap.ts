// SNAP describes a product in DIMAP XML, which its GeoTIFFs carry in a tag of their own.
import { nearestAxis } from '../../../src-preload/shared/geometry.ts';
import { type BandFacts, bandsFrom } from '../formats/band-facts.ts';
import { described, type StoredImage } from '../formats/stored-image.ts';
import { Element } from '../formats/xml.ts';
import type { Vector } from '../geolocation/earth.ts';
import { rangeFromOrbit } from '../geolocation/look.ts';
import type { Describe } from './product.ts';

/** What SNAP writes for a value that it does not know. */
const UNKNOWN = 99999;

export const bandInfosOf = (document: Element): Element[] => document.all('Image_Interpretation/Spectral_Band_Info');

/** A virtual band is an expression, and has no pixels of its own. */
export const isStored = (info: Element): boolean => info.text('VIRTUAL_BAND') !== 'true';

export function bandFactsOf(info: Element): BandFacts {
  // Ten times a logarithm to base ten is a value in decibels.
  const isLogarithm = info.text('LOG10_SCALED') === 'true';
  const factor = isLogarithm ? (/amplitude/i.test(info.text('PHYSICAL_UNIT') ?? '') ? 20 : 10) : 1;
  return {
    name: info.text('BAND_NAME'),
    unit: isLogarithm ? 'dB' : info.text('PHYSICAL_UNIT'),
    gain: factor * (info.number('SCALING_FACTOR') || 1),
    offset: factor * (info.number('SCALING_OFFSET') || 0),
    nodata: info.text('NO_DATA_VALUE_USED') === 'true' ? Math.fround(info.number('NO_DATA_VALUE')) : undefined,
  };
}

const childOf = (parent: Element, kind: string, name: string): Element =>
  parent.all(kind).find((child) => child.attribute('name') === name) ?? new Element({});

function numberIn(parent: Element, name: string): number {
  const value = childOf(parent, 'MDATTR', name).number();
  return value === UNKNOWN ? NaN : value;
}

/** What SNAP's radar toolbox has abstracted from any vendor's metadata. */
export function withRadarMetadata(image: StoredImage, document: Element): StoredImage {
  const radar = childOf(document.first('Dataset_Sources/MDElem'), 'MDElem', 'Abstracted_Metadata');
  const number = (name: string): number => numberIn(radar, name);
  const text = (name: string): string | undefined => childOf(radar, 'MDATTR', name).text()?.replace(/^-$/, '');
  const orbit = childOf(radar, 'MDElem', 'Orbit_State_Vectors')
    .all('MDElem')
    .map((state) => {
      const vectorOf = (kind: string): Vector =>
        ['x', 'y', 'z'].map((axis) => numberIn(state, `${axis}_${kind}`)) as Vector;
      return { position: vectorOf('pos'), velocity: vectorOf('vel') };
    });
  const rangeDirection = rangeFromOrbit(image, orbit);
  const isOnRadarGrid = !image.isOnMap && !text('map_projection')?.length && number('range_spacing') > 0;
  return described(image, {
    geometry: isOnRadarGrid
      ? {
          plane: number('srgr_flag') === 1 ? 'ground' : 'slant',
          spacingM: { x: number('range_spacing'), y: number('azimuth_spacing') },
        }
      : {},
    derived: {
      depressionDeg: 90 - (number('incidence_near') + number('incidence_far')) / 2,
      rangeDirection: isOnRadarGrid ? nearestAxis(rangeDirection ?? 'right') : rangeDirection,
    },
    radar: { centreFrequencyHz: 1e6 * number('radar_frequency'), bandwidthHz: 1e6 * number('range_bandwidth') },
    time: text('first_line_time') ?? document.text('Production/PRODUCT_SCENE_RASTER_START_TIME'),
    metadata: {
      Product: `SNAP ${text('PRODUCT_TYPE') ?? ''}`.trim(),
      Sensor: text('MISSION'),
      Mode: text('ACQUISITION_MODE'),
      Pass: text('PASS')?.toLowerCase(),
      'Look side': text('antenna_pointing'),
    },
  });
}

export const describe: Describe = (image) => {
  const document = Element.parse(image.tags?.DIMAP ?? '').first('Dimap_Document');
  const channelCount = image.bands.flatMap(({ channels }) => channels).length;
  // Some versions write out virtual bands, and some do not.
  const infos = [bandInfosOf(document), bandInfosOf(document).filter(isStored)].find(
    ({ length }) => length === channelCount,
  );
  return withRadarMetadata(infos ? { ...image, ...bandsFrom(infos.map(bandFactsOf), image.read) } : image, document);
};

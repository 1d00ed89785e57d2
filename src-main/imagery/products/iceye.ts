// ICEYE's cloud-optimised GRD and SLC: STAC properties in GDAL's metadata, and the same in a sidecar.
import type * as z from 'zod';
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import { floatsOf, fromPolar } from '../formats/samples.ts';
import { bandsNamed, described, type StoredImage } from '../formats/stored-image.ts';
import { rangeAwayFrom } from '../geolocation/look.ts';
import { vendorScale, withBandName } from './bands.ts';
import { type Files, parsed } from './files.ts';
import { number, section, text, texts } from './json.ts';
import type { Describe } from './product.ts';

const Properties = section({
  start_datetime: text,
  platform: text,
  'sar:product_type': text,
  'sar:instrument_mode': text,
  'sar:observation_direction': text,
  'sar:polarizations': texts,
  'sar:center_frequency': number,
  'sar:pixel_spacing_range': number,
  'sar:pixel_spacing_azimuth': number,
  'sar:resolution_range': number,
  'sar:resolution_azimuth': number,
  'view:azimuth': number,
  'view:incidence_angle': number,
  'iceye:grazing_angle': number,
  'iceye:orientation': text,
  'iceye:processing_bandwidth_range': number,
  'iceye:amplitude_mapping': section({ function: text, parameters: section({ exponent: number, scale: number }) }),
});
type Properties = z.infer<typeof Properties>;

const DEFAULT_EXPONENT = 0.25;

/** An amplitude A may be stored as (scale × A) to a small power. An SLC's second band holds minus its phase. */
function decoded(image: StoredImage, properties: Properties, isSlc: boolean): StoredImage {
  const { function: mapping, parameters } = properties['iceye:amplitude_mapping'];
  const isPolar = isSlc && image.bands.length === 2;
  if (!isPolar && (mapping !== 'power' || image.signed)) return image;
  const [inverse, scale] =
    mapping === 'power' ? [1 / (parameters.exponent || DEFAULT_EXPONENT), parameters.scale || 1] : [1, 1];
  return {
    ...image,
    ...(isPolar && { bands: bandsNamed(['iq'], true) }),
    async read(...window) {
      const [stored, phases] = await image.read(...window);
      const amplitudes = inverse === 1 ? stored : floatsOf(stored).map((value) => value ** inverse / scale);
      return isPolar ? fromPolar(amplitudes, phases, -1) : [amplitudes];
    },
  };
}

/** Range runs down the rows of a product that is "shadows-down", and otherwise along them. */
function radarGridOf(properties: Properties, isSlc: boolean): Geometry {
  const [range, azimuth] = [properties['sar:pixel_spacing_range'], properties['sar:pixel_spacing_azimuth']];
  const plane = isSlc ? 'slant' : 'ground';
  return (properties['iceye:orientation'] ?? 'shadows-down') === 'shadows-down'
    ? { plane, rangeDirection: 'down', spacingM: { x: azimuth, y: range } }
    : { plane, rangeDirection: 'right', spacingM: { x: range, y: azimuth } };
}

/** Older GRDs have an item of GDAL's metadata for each fact, and their range along the rows. */
const legacyProperties = (items: NonNullable<StoredImage['tags']>): unknown => ({
  start_datetime: items.ACQUISITION_START_UTC,
  platform: items.SATELLITE_NAME,
  'sar:product_type': 'GRD',
  'sar:instrument_mode': items.ACQUISITION_MODE,
  'sar:observation_direction': items.LOOK_SIDE,
  'sar:polarizations': [items.POLARIZATION],
  'sar:center_frequency': items.CARRIER_FREQUENCY,
  'sar:pixel_spacing_range': items.RANGE_SPACING,
  'sar:pixel_spacing_azimuth': items.AZIMUTH_SPACING,
  'view:incidence_angle': items.INCIDENCE_CENTER,
  'iceye:orientation': 'native',
  'iceye:processing_bandwidth_range': items.CHIRP_BANDWIDTH,
});

async function propertiesOf({ tags = {} }: StoredImage, sidecar: string, files: Files): Promise<Properties> {
  if (tags.ICEYE_PROPERTIES) return Properties.parse(JSON.parse(tags.ICEYE_PROPERTIES));
  if (tags.INCIDENCE_CENTER) return Properties.parse(legacyProperties(tags));
  return section({ properties: Properties }).parse(await parsed(files, sidecar, JSON.parse)).properties;
}

export const describe: Describe = async (image, [sidecar], files) => {
  const properties = await propertiesOf(image, sidecar, files);
  const type = properties['sar:product_type'];
  if (!type) return image;
  const isSlc = type.startsWith('SLC');
  return described(withBandName(decoded(image, properties, isSlc), properties['sar:polarizations']?.[0]), {
    geometry: {
      // The properties stay as they were when a product is warped onto a map.
      ...(!image.isOnMap && (isSlc || type.startsWith('GRD')) && radarGridOf(properties, isSlc)),
      depressionDeg: properties['iceye:grazing_angle'] || 90 - properties['view:incidence_angle'],
    },
    derived: { rangeDirection: rangeAwayFrom(image, properties['view:azimuth']), scale: vendorScale(image) },
    radar: {
      centreFrequencyHz: properties['sar:center_frequency'],
      bandwidthHz: properties['iceye:processing_bandwidth_range'],
    },
    time: properties.start_datetime,
    metadata: {
      Product: `ICEYE ${type}`,
      Sensor: properties.platform,
      Mode: properties['sar:instrument_mode'],
      'Look side': properties['sar:observation_direction'],
      'Range resolution (m)': properties['sar:resolution_range'],
      'Cross-range resolution (m)': properties['sar:resolution_azimuth'],
    },
  });
};

// Umbra's GEC: a GeoTIFF that says nothing of the radar, beside its collect's metadata or a STAC item.
import * as z from 'zod';
import { described } from '../formats/stored-image.ts';
import { rangeAwayFrom } from '../geolocation/look.ts';
import { withBandName } from './bands.ts';
import { parsed } from './files.ts';
import { number, section, text, texts } from './json.ts';
import type { Describe } from './product.ts';

const Collect = section({
  startAtUTC: text,
  radarCenterFrequencyHz: number,
  polarizations: texts,
  angleAzimuthDegrees: number,
  angleGrazingDegrees: number,
  angleIncidenceDegrees: number,
  observationDirection: text,
});

const Metadata = section({
  umbraSatelliteName: text,
  imagingMode: text,
  collects: z.array(Collect).catch([]),
  properties: section({
    start_datetime: text,
    datetime: text,
    platform: text,
    'sar:instrument_mode': text,
    'sar:center_frequency': number,
    'sar:polarizations': texts,
    'sar:observation_direction': text,
    'view:azimuth': number,
    'view:incidence_angle': number,
    'umbra:target_azimuth_angle_degrees': number,
    'umbra:grazing_angle_degrees': number,
  }),
});

/** STAC gives frequencies in gigahertz, though some writers use hertz. */
const hertzOf = (frequency: number): number => (frequency < 1e3 ? frequency * 1e9 : frequency);

export const describe: Describe = async (image, [sidecar], files) => {
  const { collects, properties: stac, ...metadata } = Metadata.parse(await parsed(files, sidecar, JSON.parse));
  const collect = collects.at(0) ?? {
    startAtUTC: stac.start_datetime ?? stac.datetime,
    radarCenterFrequencyHz: hertzOf(stac['sar:center_frequency']),
    polarizations: stac['sar:polarizations'],
    angleAzimuthDegrees: stac['umbra:target_azimuth_angle_degrees'] || stac['view:azimuth'],
    angleGrazingDegrees: stac['umbra:grazing_angle_degrees'],
    angleIncidenceDegrees: stac['view:incidence_angle'],
    observationDirection: stac['sar:observation_direction'],
  };
  const depressionDeg = collect.angleGrazingDegrees || 90 - collect.angleIncidenceDegrees;
  if (!depressionDeg) return image;
  return described(withBandName(image, collect.polarizations?.[0]), {
    geometry: { depressionDeg },
    // Umbra's azimuth is that of the satellite, seen from the scene.
    derived: { rangeDirection: rangeAwayFrom(image, collect.angleAzimuthDegrees) },
    radar: { centreFrequencyHz: collect.radarCenterFrequencyHz },
    time: collect.startAtUTC,
    metadata: {
      Product: 'Umbra GEC',
      Sensor: metadata.umbraSatelliteName ?? stac.platform,
      Mode: metadata.imagingMode ?? stac['sar:instrument_mode'],
      'Look side': collect.observationDirection?.toLowerCase(),
    },
  });
};

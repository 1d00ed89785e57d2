// Capella's SLC, GEC and GEO: JSON in the TIFF's description, and the same in a sidecar.
import * as z from 'zod';
import { least } from 'd3-array';
import { directionOfStep, nearestAxis } from '../../../src-preload/shared/geometry.ts';
import { described, type Description, type StoredImage } from '../formats/stored-image.ts';
import { dot, minus, scaled, sum, type Vector } from '../geolocation/earth.ts';
import { rangeAlong } from '../geolocation/look.ts';
import { vendorScale, withBandName } from './bands.ts';
import { parsed } from './files.ts';
import { number, section, text, vector } from './json.ts';
import type { Describe } from './product.ts';

const Metadata = section({
  product_type: text,
  collect: section({
    start_timestamp: text,
    platform: text,
    mode: text,
    image: section({
      pixel_spacing_row: number,
      processed_range_bandwidth: number,
      range_resolution: number,
      azimuth_resolution: number,
      center_pixel: section({ incidence_angle: number, target_position: vector, center_time: text }),
      image_geometry: section({
        type: text,
        delta_range_sample: number,
        row_sample_spacing: number,
        col_sample_spacing: number,
        row_direction: vector,
        col_direction: vector,
      }),
    }),
    radar: section({
      center_frequency: number,
      pointing: text,
      transmit_polarization: text,
      receive_polarization: text,
    }),
    state: section({ state_vectors: z.array(section({ time: text, position: vector, velocity: vector })).catch([]) }),
  }),
});
type Collect = z.infer<typeof Metadata>['collect'];

/** From the radar, in the middle of the aperture, to the middle of the scene. */
function lineOfSight({ image: { center_pixel: centre }, state }: Collect): Vector {
  const secondsFrom = ({ time = '' }: { time?: string }): number =>
    (Date.parse(centre.center_time ?? '') - Date.parse(time)) / 1000;
  const nearest = least(state.state_vectors, (each) => Math.abs(secondsFrom(each)));
  if (!nearest) return [NaN, NaN, NaN];
  return minus(centre.target_position, sum(nearest.position, scaled(nearest.velocity, secondsFrom(nearest))));
}

function gridOf(image: StoredImage, collect: Collect): Pick<Description, 'geometry' | 'derived'> {
  const { image_geometry: grid, pixel_spacing_row: rowSpacingM } = collect.image;
  const look = lineOfSight(collect);
  if (!image.isOnMap && grid.type === 'slant_plane') {
    // `pixel_spacing_column` is on the ground.
    return {
      geometry: { plane: 'slant', rangeDirection: 'right', spacingM: { x: grid.delta_range_sample, y: rowSpacingM } },
    };
  }
  if (!image.isOnMap && grid.type === 'pfa') {
    const [right, down] = [dot(look, grid.col_direction), dot(look, grid.row_direction)];
    return {
      geometry: { plane: 'slant', spacingM: { x: grid.col_sample_spacing, y: grid.row_sample_spacing } },
      derived: { rangeDirection: nearestAxis(directionOfStep(right, down)) },
    };
  }
  return { derived: { rangeDirection: rangeAlong(image, look) } };
}

export const describe: Describe = async (image, [sidecar], files) => {
  const embedded = image.tags?.ImageDescription;
  const json: unknown = sidecar ? await parsed(files, sidecar, JSON.parse) : JSON.parse(embedded ?? '');
  const { product_type: type, collect } = Metadata.parse(json);
  if (!type) return image;
  const { radar } = collect;
  const { geometry, derived } = gridOf(image, collect);
  return described(withBandName(image, (radar.transmit_polarization ?? '') + (radar.receive_polarization ?? '')), {
    geometry: { ...geometry, depressionDeg: 90 - collect.image.center_pixel.incidence_angle },
    derived: { ...derived, scale: vendorScale(image) },
    radar: { centreFrequencyHz: radar.center_frequency, bandwidthHz: collect.image.processed_range_bandwidth },
    time: collect.start_timestamp,
    metadata: {
      Product: `Capella ${type}`,
      Sensor: collect.platform,
      Mode: collect.mode,
      'Look side': radar.pointing,
      'Range resolution (m)': collect.image.range_resolution,
      'Cross-range resolution (m)': collect.image.azimuth_resolution,
    },
  });
};

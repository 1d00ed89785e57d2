// Slant-plane chips laid out on the ground, and imaged north up as a Capella GEO product.
import { writeFileSync } from 'node:fs';
import { median } from 'd3-array';
import { randomLcg } from 'd3-random';
import { bareGround } from '../../src-main/evaluation/experiments/alterations.ts';
import { geoKeyTags, tiffOf } from './tiff-writer.ts';

const SPACING_M = 0.2;
const PLOT_PX = 128;
const GROUND_LEVEL = 400;

/** On the equator and on the central meridian of UTM zone 31, where the grid's north is true. */
const [LON_DEG, EPSG, EASTING_M, UTM_SCALE, RADIUS_M] = [3, 32631, 500_000, 0.9996, 6_378_137];

const cosAndSin = (degrees) => [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));

function metadataOf(bearingDeg, depressionDeg) {
  const [[cosLon, sinLon], [north, east], [level, down]] = [LON_DEG, bearingDeg, depressionDeg].map(cosAndSin);
  const inEarthFrame = (e, n, up) => [up * cosLon - e * sinLon, up * sinLon + e * cosLon, n];
  const stateAt = (second) => {
    const [back, ahead] = [600e3 * level, 7500 * (second - 10)];
    return {
      time: `2026-01-01T00:00:${String(second).padStart(2, '0')}.000000000Z`,
      position: inEarthFrame(-back * east - ahead * north, -back * north + ahead * east, RADIUS_M + 600e3 * down),
      velocity: inEarthFrame(-7500 * north, 7500 * east, 0),
    };
  };
  const center_pixel = {
    incidence_angle: 90 - depressionDeg,
    target_position: inEarthFrame(0, 0, RADIUS_M),
    center_time: stateAt(10).time,
  };
  const image = { pixel_spacing_row: SPACING_M, pixel_spacing_column: SPACING_M, scale_factor: 1e-4, center_pixel };
  return {
    product_type: 'GEO',
    collect: {
      platform: 'capella-99',
      mode: 'spotlight',
      image: { ...image, image_geometry: { type: 'geotransform' }, processed_range_bandwidth: 5e8 },
      radar: { center_frequency: 9.65e9, pointing: 'right' },
      state: { direction: 'ascending', state_vectors: [5, 10, 15].map(stateAt) },
    },
  };
}

/** Writes the scene, whose radar looks along `bearingDeg`, and returns where each chip's middle lies in it. */
export function writeNorthUpScene(path, chips, { bearingDeg, depressionDeg, withMetadata = true }) {
  const columns = Math.ceil(Math.sqrt(chips.length));
  const side = Math.ceil(1.5 * columns) * PLOT_PX;
  const [[cos, sin], [foreshortening]] = [bearingDeg, depressionDeg].map(cosAndSin);

  const wide = Math.ceil(1.5 * side);
  const slant = bareGround(chips[0], randomLcg(1), wide, wide).values;
  const gainOf = (values) => GROUND_LEVEL / median(values.subarray(0, 2000));
  const groundGain = gainOf(slant);
  slant.forEach((value, i) => (slant[i] = groundGain * value));
  const places = chips.map(({ width, height, values }, index) => {
    const [across, down] = [index % columns, Math.floor(index / columns)].map(
      (at) => (at - (columns - 1) / 2) * PLOT_PX,
    );
    const [gain, corner] = [gainOf(values), (wide - PLOT_PX) / 2];
    for (let y = 0; y < PLOT_PX; y++) {
      const from = (y + ((height - PLOT_PX) >> 1)) * width + ((width - PLOT_PX) >> 1);
      const row = Float32Array.from(values.subarray(from, from + PLOT_PX), (value) => gain * value);
      slant.set(row, (corner + down + y) * wide + corner + across);
    }
    return [
      side / 2 + cos * across - (sin * down) / foreshortening,
      side / 2 + sin * across + (cos * down) / foreshortening,
    ];
  });

  const values = new Uint16Array(side * side).map((_, i) => {
    const [east, south] = [(i % side) - side / 2, Math.floor(i / side) - side / 2];
    const [x, y] = [wide / 2 + cos * east + sin * south, wide / 2 + (cos * south - sin * east) * foreshortening];
    const along = (at) => slant[at] + (x % 1) * (slant[at + 1] - slant[at]);
    const at = Math.floor(y) * wide + Math.floor(x);
    return Math.max(along(at) + (y % 1) * (along(at + wide) - along(at)), 1);
  });

  const step = SPACING_M * UTM_SCALE;
  const tags = {
    ...(withMetadata && { 270: `${JSON.stringify(metadataOf(bearingDeg, depressionDeg))}\0` }),
    33550: Float64Array.of(step, step, 0),
    33922: Float64Array.of(side / 2, side / 2, 0, EASTING_M, 0, 0),
    ...geoKeyTags({ 1024: 1, 1025: 1, 3072: EPSG }),
  };
  writeFileSync(path, tiffOf({ width: side, height: side, channels: [values], tile: [256, 256], tags }));
  return places;
}

// Passes over one site, as Capella GEO products: chips on the ground, each pass on its own grid and with its own error.
import { median } from 'd3-array';
import { randomLcg } from 'd3-random';
import { writeFileSync } from 'node:fs';
import { bareGround } from '../../src-main/evaluation/experiments/alterations.ts';
import { capellaTags, CENTRE, TIME } from '../imagery/products/vendors.ts';
import { tiffOf } from './tiff-writer.ts';

const CHIP_SPACING_M = 0.2;
const GROUND_LEVEL = 400;

/** A chip's shadow lies within the first, and its vehicle within the second. */
const RADIUS_M = { plot: 10, vehicle: 4 };

/** Metres on the ground, east and north of the site's middle, of a position. */
export const metresOf = ({ lon, lat }) => [(lon - CENTRE.lon) * 74_625.4, (lat - CENTRE.lat) * 111_190.3];

/** Fields, a few tracks and patchy grass: what stays the same from pass to pass, as a factor on the amplitude. */
export function landscape(seed: number) {
  const random = randomLcg(seed);
  const lines = Array.from({ length: 7 }, () => [random() * Math.PI, (random() - 0.5) * 180]).map(([angle, away]) => [
    Math.cos(angle),
    Math.sin(angle),
    away,
  ]);
  const patches = Float32Array.from({ length: 128 * 128 }, () => 0.9 + 0.2 * random());
  return (east: number, north: number) => {
    let factor = patches[(Math.floor(east / 3) & 127) * 128 + (Math.floor(north / 3) & 127)];
    for (let i = 0; i < lines.length; i++) {
      const off = lines[i][0] * east + lines[i][1] * north - lines[i][2];
      factor *= i < 3 ? (Math.abs(off) < 2 ? 0.65 : 1) : off > 0 ? 1.07 : 0.93;
    }
    return factor;
  };
}

function sampled({ width, height, values }, x: number, y: number) {
  if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return NaN;
  const at = Math.floor(y) * width + Math.floor(x);
  const along = (from) => values[from] + (x % 1) * (values[from + 1] - values[from]);
  return along(at) + (y % 1) * (along(at + width) - along(at));
}

const gainOf = ({ values }) => GROUND_LEVEL / median(values.subarray(0, 2000));

/**
 * `vehicles` are `{ chip, at: [east, north] }`, and `clutter` is a chip whose corners give the speckle. The file puts
 * everything `errorM` from where it is. Where `isBlank`, it holds zeros and does not say so.
 */
export function writePass(path: string, pass) {
  const { vehicles, clutter, seed = 1, ground = () => 1, isBlank = () => false, time } = pass;
  const { bearingDeg = 0, depressionDeg = 15, spacingM = 0.25, turnDeg = 0 } = pass;
  const { sideM = 200, middle = [0, 0], errorM = [0, 0] } = pass;
  const side = Math.round(sideM / spacingM);
  const [sin, cos] = [Math.sin, Math.cos].map((f) => f((bearingDeg * Math.PI) / 180));
  const foreshortening = Math.cos((depressionDeg * Math.PI) / 180);
  /** In a chip, range grows upwards. */
  const inSlant = (image, east, north) =>
    sampled(
      image,
      image.width / 2 + (cos * east - sin * north) / CHIP_SPACING_M,
      image.height / 2 - ((sin * east + cos * north) * foreshortening) / CHIP_SPACING_M,
    );

  const [a, b] = [Math.cos, Math.sin].map((f) => spacingM * f((turnDeg * Math.PI) / 180));
  const eastOf = (x, y) => middle[0] + a * (x - side / 2) - b * (y - side / 2);
  const northOf = (x, y) => middle[1] - b * (x - side / 2) - a * (y - side / 2);
  const wide = Math.ceil((1.45 * sideM) / CHIP_SPACING_M);
  const speckle = bareGround(clutter, randomLcg(seed), wide, wide);
  const [values, gain] = [new Float32Array(side * side), gainOf(speckle)];
  for (let i = 0; i < values.length; i++) {
    const [x, y] = [(i % side) + 0.5, Math.floor(i / side) + 0.5];
    const [east, north] = [eastOf(x, y), northOf(x, y)];
    values[i] = gain * inSlant(speckle, east - middle[0], north - middle[1]) * ground(east, north);
  }

  // All plots first, so that no neighbour's ground covers a vehicle.
  for (const radiusM of [RADIUS_M.plot, RADIUS_M.vehicle]) {
    for (const { chip, at } of vehicles) {
      const [east, north, chipGain] = [at[0] - middle[0], at[1] - middle[1], gainOf(chip)];
      const [u, v] = [a * east - b * north, -b * east - a * north].map((along) => side / 2 + along / spacingM ** 2);
      const reach = radiusM / spacingM;
      for (let y = Math.max(Math.floor(v - reach), 0); y < Math.min(v + reach, side); y++) {
        for (let x = Math.max(Math.floor(u - reach), 0); x < Math.min(u + reach, side); x++) {
          const value = chipGain * inSlant(chip, eastOf(x + 0.5, y + 0.5) - at[0], northOf(x + 0.5, y + 0.5) - at[1]);
          if (Math.hypot(x - u, y - v) > reach || Number.isNaN(value)) continue;
          values[y * side + x] = radiusM === RADIUS_M.plot ? value : Math.max(value, values[y * side + x]);
        }
      }
    }
  }

  const stored = Uint16Array.from(values, (value, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    return isBlank(eastOf(x, y), northOf(x, y)) ? 0 : Math.min(Math.max(value, 1), 65535);
  });
  const tags = capellaTags({
    width: side,
    height: side,
    spacingM,
    turnDeg,
    bearingDeg,
    incidenceDeg: 90 - depressionDeg,
  });
  tags[34264][3] += middle[0] + errorM[0];
  tags[34264][7] += middle[1] + errorM[1];
  if (time) tags[270] = tags[270].replaceAll(TIME.slice(0, 10), time);
  else delete tags[270];
  writeFileSync(path, tiffOf({ width: side, height: side, channels: [stored], tile: [256, 256], tags }));
}

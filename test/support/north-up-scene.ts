// Slant-plane chips laid out on the ground, and imaged north up as a Capella GEO product.
import { writeFileSync } from 'node:fs';
import { median } from 'd3-array';
import { randomLcg } from 'd3-random';
import { bareGround } from '../../src-main/evaluation/experiments/alterations.ts';
import { capellaTags } from '../imagery/products/vendors.ts';
import { tiffOf } from './tiff-writer.ts';

const SPACING_M = 0.2;
const PLOT_PX = 128;
const GROUND_LEVEL = 400;

const cosAndSin = (degrees) => [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));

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

  const grid = { width: side, height: side, spacingM: SPACING_M };
  const { 270: metadata, ...tags } = capellaTags({ ...grid, bearingDeg, incidenceDeg: 90 - depressionDeg });
  if (withMetadata) tags[270] = metadata;
  writeFileSync(path, tiffOf({ width: side, height: side, channels: [values], tile: [256, 256], tags }));
  return places;
}

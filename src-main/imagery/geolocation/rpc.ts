// Rational polynomial coefficients (RPC00B), which give the pixel of a point on the ground.
import { cross } from 'd3-array';
import { wrappedDeg } from './earth.ts';
import type { TiePoint } from './tie-points.ts';

/** The powers of longitude and latitude in each term, by its index. The other terms vanish at the model's own height. */
const TERMS = [
  [0, 0, 0],
  [1, 1, 0],
  [2, 0, 1],
  [4, 1, 1],
  [7, 2, 0],
  [8, 0, 2],
  [11, 3, 0],
  [12, 1, 2],
  [14, 2, 1],
  [15, 0, 3],
];
const TERM_COUNT = 20;

/** Across the model's domain, which runs from -1 to 1. */
const STEPS = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1];

/** From the 92 numbers of GeoTIFF's tag: two errors, five offsets, five scales and four polynomials. */
export function rpcTiePoints(numbers: number[]): TiePoint[] {
  const [, , row, column, lat, lon, , rowScale, columnScale, latScale, lonScale, , ...coefficients] = numbers;
  return cross(STEPS, STEPS, (east, north) => {
    const polynomial = (index: number): number =>
      TERMS.reduce(
        (total, [term, i, j]) => total + coefficients[index * TERM_COUNT + term] * east ** i * north ** j,
        0,
      );
    // The model counts from the centre of the first pixel.
    return {
      x: column + (columnScale * polynomial(2)) / polynomial(3) + 0.5,
      y: row + (rowScale * polynomial(0)) / polynomial(1) + 0.5,
      lon: wrappedDeg(lon + east * lonScale),
      lat: lat + north * latScale,
    };
  });
}

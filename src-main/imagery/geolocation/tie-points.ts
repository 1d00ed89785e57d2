import { LuDecomposition, Matrix, SingularValueDecomposition } from 'ml-matrix';
import type { LonLat } from '../raster.ts';
import { isOnEarth, type Locate, RADIANS_PER_DEGREE, wrappedDeg } from './earth.ts';

export interface TiePoint extends LonLat {
  x: number;
  y: number;
}

type Pair = [number, number];

/** The fit takes time in the cube of the count. Sentinel-1 has 210. */
const MAX_POINTS = 400;

/** Powers of x and y, in the order in which the trend takes them on. */
const TERMS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
  [2, 0],
  [0, 2],
  [2, 1],
  [1, 2],
  [3, 0],
  [0, 3],
];
const AFFINE_TERMS = 3;

/** A term that the points fix worse than this would swing wildly between them. */
const MAX_CONDITION = 200;

/** Nearer the pole, longitude bends too sharply to interpolate. */
const POLAR_LATITUDE_DEG = 80;

/** Picks distinct points, each as far as can be from those before it. */
function spreadOut(points: TiePoint[]): TiePoint[] {
  const gaps = points.map(() => Infinity);
  const picked: TiePoint[] = [];
  for (let next = 0; gaps[next] > 0 && picked.length < MAX_POINTS;) {
    const last = points[next];
    picked.push(last);
    points.forEach(({ x, y }, index) => (gaps[index] = Math.min(gaps[index], (x - last.x) ** 2 + (y - last.y) ** 2)));
    next = gaps.reduce((widest, gap, index) => (gap > gaps[widest] ? index : widest), 0);
  }
  return picked;
}

/** Flat coordinates about a place, with no jump at the antimeridian or the pole. */
function chartAbout(origin: LonLat): { flatten(position: LonLat): Pair; restore(flat: Pair): LonLat } {
  if (Math.abs(origin.lat) < POLAR_LATITUDE_DEG) {
    return {
      flatten: ({ lon, lat }) => [wrappedDeg(lon - origin.lon), lat],
      restore: ([east, lat]) => ({ lon: wrappedDeg(east + origin.lon), lat }),
    };
  }
  const pole = Math.sign(origin.lat);
  return {
    flatten: ({ lon, lat }) => [Math.cos, Math.sin].map((f) => (90 - pole * lat) * f(lon * RADIANS_PER_DEGREE)) as Pair,
    restore: ([u, v]) => ({ lon: Math.atan2(v, u) / RADIANS_PER_DEGREE, lat: pole * (90 - Math.hypot(u, v)) }),
  };
}

/** Maps the values' range onto -1 to 1. */
function normaliser(values: number[]): (value: number) => number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (value) => (2 * value - least - most) / (most - least || 1);
}

const monomials = (terms: number[][], [x, y]: Pair): number[] => terms.map(([i, j]) => x ** i * y ** j);

/**
 * A thin-plate spline over a polynomial trend: it passes through every point, gridded or scattered, and follows a
 * swath's curve between them. There is none for points that lie on one line.
 */
export function interpolateTiePoints(tiePoints: TiePoint[]): Locate | undefined {
  const points = spreadOut(tiePoints.filter((point) => isOnEarth(point) && Number.isFinite(point.x + point.y)));
  const [alongX, alongY] = [normaliser(points.map(({ x }) => x)), normaliser(points.map(({ y }) => y))];
  const sites = points.map(({ x, y }): Pair => [alongX(x), alongY(y)]);
  const areFixed = (terms: number[][]): boolean =>
    terms.length <= sites.length &&
    new SingularValueDecomposition(sites.map((site) => monomials(terms, site))).condition < MAX_CONDITION;
  const terms = TERMS.slice(0, AFFINE_TERMS);
  if (!areFixed(terms)) return undefined;
  for (const term of TERMS.slice(AFFINE_TERMS)) if (areFixed([...terms, term])) terms.push(term);

  const basisAt = ([x, y]: Pair): number[] => [
    ...sites.map(([siteX, siteY]) => (x - siteX) ** 2 + (y - siteY) ** 2).map((r2) => r2 && r2 * Math.log(r2)),
    ...monomials(terms, [x, y]),
  ];
  const chart = chartAbout(points[0]);
  const rows = sites.map(basisAt);
  // The spline's weights must add nothing that the trend could.
  const constraints = terms.map((_, term) => [...rows.map((row) => row[sites.length + term]), ...terms.map(() => 0)]);
  const targets = [...points.map((point) => chart.flatten(point)), ...terms.map(() => [0, 0])];
  const weights = new LuDecomposition([...rows, ...constraints]).solve(new Matrix(targets));
  return (x, y) =>
    chart.restore(
      Matrix.rowVector(basisAt([alongX(x), alongY(y)]))
        .mmul(weights)
        .to1DArray() as Pair,
    );
}

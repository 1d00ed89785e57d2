// Directions and distances between positions. Each is undefined where a position is not on the Earth.
import { angleOf, directionOfStep, radians } from '../../../src-preload/shared/geometry.ts';
import type { LonLat } from '../raster.ts';
import { isOnEarth, minus, norm, surfacePointAt, wrappedDeg } from './earth.ts';

const MEAN_RADIUS_M = 6_371_009;

/** The chord through the ellipsoid, bent to the Earth's mean curve: within a metre over any swath. */
export function distanceM(from: LonLat, to: LonLat): number | undefined {
  if (![from, to].every(isOnEarth)) return undefined;
  const chordM = norm(minus(surfacePointAt(to), surfacePointAt(from)));
  return 2 * MEAN_RADIUS_M * Math.asin(Math.min(chordM / 2 / MEAN_RADIUS_M, 1));
}

/** North on a pixel grid, clockwise from up, from the positions of a pixel, the next in its row and the one below. */
export function northDegOf([middle, ...neighbours]: LonLat[]): number | undefined {
  if (![middle, ...neighbours].every(isOnEarth)) return undefined;
  const [right, below] = neighbours.map(({ lon, lat }) => ({
    east: wrappedDeg(lon - middle.lon) * Math.cos(radians(middle.lat)),
    north: lat - middle.lat,
  }));
  // The step that gains no easting. A mirrored grid, as in some slant products, changes the sign of the area.
  const sign = Math.sign(right.east * below.north - below.east * right.north);
  return sign === 0 ? undefined : angleOf(directionOfStep(-sign * below.east, sign * right.east));
}

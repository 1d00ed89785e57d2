// The WGS84 ellipsoid, and vectors in its Earth-centred frame.
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import type { LonLat } from '../raster.ts';

export type Locate = (x: number, y: number) => LonLat;
export type Vector = [x: number, y: number, z: number];

export const RADIANS_PER_DEGREE = Math.PI / 180;
export const LIGHT_SPEED_M_PER_S = 299_792_458;
const EQUATORIAL_RADIUS_M = 6378137;
const ECCENTRICITY_SQUARED = 6.69437999014e-3;

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const norm = (a: Vector): number => Math.hypot(...a);
export const scaled = (a: Vector, factor: number): Vector => [a[0] * factor, a[1] * factor, a[2] * factor];
export const unit = (a: Vector): Vector => scaled(a, 1 / norm(a));
export const sum = (...vectors: Vector[]): Vector => vectors.reduce((a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);
export const minus = (a: Vector, b: Vector): Vector => sum(a, scaled(b, -1));
export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** Into the range from -180 to 180. */
export const wrappedDeg = (angleDeg: number): number => angleDeg - 360 * Math.round(angleDeg / 360);

const primeVerticalRadiusM = (sinLat: number): number =>
  EQUATORIAL_RADIUS_M / Math.sqrt(1 - ECCENTRICITY_SQUARED * sinLat ** 2);

/** The ellipsoid's normal. */
export function upAt({ lon, lat }: LonLat): Vector {
  const [lonRad, latRad] = [lon * RADIANS_PER_DEGREE, lat * RADIANS_PER_DEGREE];
  return [Math.cos(latRad) * Math.cos(lonRad), Math.cos(latRad) * Math.sin(lonRad), Math.sin(latRad)];
}

export function surfacePointAt(position: LonLat): Vector {
  const [x, y, z] = upAt(position);
  return scaled([x, y, z * (1 - ECCENTRICITY_SQUARED)], primeVerticalRadiusM(z));
}

export function geodeticOf(point: Vector): LonLat & { heightM: number } {
  const [x, y, z] = point;
  let latRad = Math.atan2(z, Math.hypot(x, y) * (1 - ECCENTRICITY_SQUARED));
  // Each pass gains two digits on a start that is exact at the surface.
  for (let pass = 0; pass < 4; pass++) {
    const sinLat = Math.sin(latRad);
    latRad = Math.atan2(z + ECCENTRICITY_SQUARED * primeVerticalRadiusM(sinLat) * sinLat, Math.hypot(x, y));
  }
  const position = { lon: Math.atan2(y, x) / RADIANS_PER_DEGREE, lat: latRad / RADIANS_PER_DEGREE };
  return { ...position, heightM: dot(minus(point, surfacePointAt(position)), upAt(position)) };
}

export const isOnEarth = ({ lon, lat }: LonLat): boolean => Number.isFinite(lon) && Math.abs(lat) <= 90;

/** The true size of the pixel at a point, which a map's own units give only roughly. */
export function groundSpacingM(locate: Locate, x: number, y: number): Geometry['spacingM'] {
  if (!isOnEarth(locate(x, y))) return undefined;
  const distanceM = (dx: number, dy: number): number =>
    norm(minus(surfacePointAt(locate(x + dx, y + dy)), surfacePointAt(locate(x - dx, y - dy))));
  const spacingM = { x: distanceM(0.5, 0), y: distanceM(0, 0.5) };
  return spacingM.x > 0 && spacingM.y > 0 ? spacingM : undefined;
}

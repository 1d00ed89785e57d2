// The way in which range grows on an image's pixel grid, from where the radar was. Each is taken at the image's centre.
import { least } from 'd3-array';
import { directionOfStep, radians } from '../../../src-preload/shared/geometry.ts';
import type { RangeDirection } from '../../../src-preload/shared/terms.ts';
import { cross, dot, type Locate, minus, norm, scaled, sum, surfacePointAt, unit, upAt, type Vector } from './earth.ts';
import type { Platform } from './range-doppler.ts';

interface Placed {
  width: number;
  height: number;
  locate?: Locate;
}

/** `lineOfSight` runs from the radar to the ground, in the Earth-centred frame. */
export function rangeAlong({ width, height, locate }: Placed, lineOfSight: Vector): RangeDirection | undefined {
  if (!locate) return undefined;
  const [x, y] = [width / 2, height / 2];
  const stepOf = (dx: number, dy: number): Vector =>
    minus(surfacePointAt(locate(x + dx, y + dy)), surfacePointAt(locate(x - dx, y - dy)));
  const [right, down, up] = [stepOf(0.5, 0), stepOf(0, 0.5), upAt(locate(x, y))];
  // Cramer's rule, since a grid's axes need be neither square nor of one length, and may be mirrored.
  const volume = (a: Vector, b: Vector): number => dot(cross(a, b), up);
  const [columns, rows] = [volume(lineOfSight, down), volume(right, lineOfSight)].map((v) => v / volume(right, down));
  return Number.isFinite(columns + rows) ? directionOfStep(columns, rows) : undefined;
}

/** `azimuthDeg` is the bearing of the radar as it is seen from the ground, clockwise from true north. */
export function rangeAwayFrom(image: Placed, azimuthDeg = NaN): RangeDirection | undefined {
  if (!image.locate) return undefined;
  const up = upAt(image.locate(image.width / 2, image.height / 2));
  const east = unit(cross([0, 0, 1], up));
  const azimuthRad = radians(azimuthDeg);
  return rangeAlong(image, sum(scaled(east, -Math.sin(azimuthRad)), scaled(cross(up, east), -Math.cos(azimuthRad))));
}

/** For an image that is focused to zero Doppler, where the radar looks square to its track. */
export function rangeFromOrbit(image: Placed, orbit: Platform[]): RangeDirection | undefined {
  if (!image.locate) return undefined;
  const centre = surfacePointAt(image.locate(image.width / 2, image.height / 2));
  const nearest = least(orbit, ({ position }) => norm(minus(centre, position)));
  if (!nearest) return undefined;
  const [towards, forward] = [minus(centre, nearest.position), unit(nearest.velocity)];
  return rangeAlong(image, minus(towards, scaled(forward, dot(towards, forward))));
}

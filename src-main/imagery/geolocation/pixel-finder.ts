// From a position on the Earth to a scene's pixels. Every kind of geolocation gives only the other way.
import type { Point } from '../../../src-preload/shared/terms.ts';
import type { Size } from '../pixels.ts';
import type { LonLat } from '../raster.ts';
import { cross, dot, isOnEarth, upAt, type Locate } from './earth.ts';

const TOLERANCE_PX = 1e-3;
const MAX_STEPS = 40;

/** Stereographic about a position: whole across the date line and the poles, and no two places share a point. */
function planeAbout(middle: LonLat): (position: LonLat) => Point {
  const [up, east] = [upAt(middle), upAt({ lon: middle.lon + 90, lat: 0 })];
  const north = cross(up, east);
  return (position) => {
    const direction = upAt(position);
    const nearness = Math.max(1 + dot(direction, up), Number.EPSILON);
    return [dot(direction, east) / nearness, dot(direction, north) / nearness];
  };
}

/**
 * The inverse of `locate`, in pixel edges. A scene's model may hold only within it, so beyond its edges the grid is
 * carried on straight. Undefined where the scene is not on the Earth.
 */
export function pixelFinder(locate: Locate, { width, height }: Size): ((position: LonLat) => Point) | undefined {
  const [midX, midY] = [width / 2, height / 2];
  const middle = locate(midX, midY);
  if (!isOnEarth(middle)) return undefined;
  const onPlane = planeAbout(middle);
  const slope = (from: LonLat, to: LonLat, pixels: number): number[] =>
    onPlane(to).map((value, axis) => (value - onPlane(from)[axis]) / pixels);
  const across = slope(locate(0, midY), locate(width, midY), width);
  const down = slope(locate(midX, 0), locate(midX, height), height);
  const determinant = across[0] * down[1] - across[1] * down[0];
  if (!determinant) return undefined;
  /** The pixel on an even grid, counted from the scene's middle. */
  const roughly = (position: LonLat): Point => {
    const [u, v] = onPlane(position);
    return [(u * down[1] - v * down[0]) / determinant, (v * across[0] - u * across[1]) / determinant];
  };

  return (position) => {
    const wanted = roughly(position);
    let [x, y] = [midX + wanted[0], midY + wanted[1]];
    for (let step = 0; step < MAX_STEPS; step++) {
      const [innerX, innerY] = [Math.min(Math.max(x, 0), width), Math.min(Math.max(y, 0), height)];
      const reached = roughly(locate(innerX, innerY));
      const [nextX, nextY] = [innerX + wanted[0] - reached[0], innerY + wanted[1] - reached[1]];
      const moved = Math.hypot(nextX - x, nextY - y);
      if (!Number.isFinite(moved)) break;
      [x, y] = [nextX, nextY];
      if (moved < TOLERANCE_PX) break;
    }
    return [x, y];
  };
}

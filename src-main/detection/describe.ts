// What either detector says of an object on the ground: where it is, how large, and which way it lies.
import { degrees, radians } from '../../src-preload/shared/geometry.ts';
import { onGround } from '../../src-preload/shared/measure.ts';
import type { Corners, Detection, Extent, Point } from '../../src-preload/shared/terms.ts';
import type { Raster } from '../imagery/raster.ts';
import { centreOf } from '../../src-preload/shared/boxes.ts';

export const rounded = (value: number, digits = 1): number => Math.round(value * 10 ** digits) / 10 ** digits;

const midway = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** An oriented box on the ground, if the scene's spacing is known. */
export function extentOf([a, b, c, d]: Corners, { info: { geometry }, locate }: Raster): Extent | undefined {
  if (!geometry.spacingM) return undefined;
  const metresOf = onGround(geometry, geometry.spacingM);
  const [long, short] = [
    [midway(a, d), midway(b, c)],
    [midway(a, b), midway(d, c)],
  ]
    .map(([from, to]) => {
      const [right, down] = metresOf(to[0] - from[0], to[1] - from[1]);
      return { from, to, right, down, metres: Math.hypot(right, down) };
    })
    .sort((one, other) => other.metres - one.metres);
  let [east, north] = [long.right, -long.down];
  if (locate) {
    const [from, to] = [locate(...long.from), locate(...long.to)];
    [east, north] = [Math.sin(radians(to.lon - from.lon)) * Math.cos(radians(from.lat)), radians(to.lat - from.lat)];
  }
  const headingDeg = (Math.round(degrees(Math.atan2(east, north))) + 360) % 180;
  return { lengthM: rounded(long.metres), widthM: rounded(short.metres), headingDeg };
}

export function described(found: Detection, raster: Raster): Detection {
  const corners = found.corners.map((corner) => corner.map((value) => rounded(value))) as Corners;
  return { ...found, corners, ...extentOf(found.corners, raster), ...raster.locate?.(...centreOf(found.box)) };
}

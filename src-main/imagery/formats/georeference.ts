// What follows from an image's place on the Earth, whichever kind of file gives that.
import type { CoordinateSystem } from '../geolocation/coordinate-system.ts';
import { groundSpacingM, type Locate } from '../geolocation/earth.ts';
import type { TiePoint } from '../geolocation/tie-points.ts';
import type { Description } from './stored-image.ts';

interface Size {
  width: number;
  height: number;
}

/** Map x = a i + b j + c, and map y = d i + e j + f. */
export type Affine = [a: number, b: number, c: number, d: number, e: number, f: number];

/** Writers that know no position leave a transform that maps pixels onto themselves. */
export const isIdentity = ([a, b, c, d, e, f]: Affine): boolean =>
  a === 1 && Math.abs(e) === 1 && b === 0 && d === 0 && Math.abs(c) < 1 && Math.abs(f) < 1;

function placedBy(locate: Locate | undefined, { width, height }: Size, more: Description): Description {
  const spacingM = locate && groundSpacingM(locate, width / 2, height / 2);
  return spacingM ? { locate, derived: { spacingM, plane: 'ground' }, ...more } : {};
}

/** The transform counts pixels from `shift`: 0 for the first pixel's corner, and 0.5 for its centre. */
export function onMapGrid(size: Size, system: CoordinateSystem, [a, b, c, d, e, f]: Affine, shift = 0): Description {
  const locate: Locate = (x, y) =>
    system.toLonLat(a * (x - shift) + b * (y - shift) + c, d * (x - shift) + e * (y - shift) + f);
  return placedBy(locate, size, { isOnMap: true, metadata: { 'Coordinate system': system.name } });
}

export async function onTiePoints(
  size: Size,
  points: TiePoint[],
  metadata: Description['metadata'] = { 'Tie points': points.length },
): Promise<Description> {
  const { interpolateTiePoints } = await import('../geolocation/tie-points.ts');
  return placedBy(interpolateTiePoints(points), size, { metadata });
}

import { boxAround, cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import { onGround } from '../../../src-preload/shared/measure.ts';
import type { Corners, Geometry, Point } from '../../../src-preload/shared/terms.ts';
import { axesOf, ellipseOf } from '../ellipse.ts';
import { CELL_PX } from './cells.ts';
import type { Hit } from './hits.ts';

/** The rectangle about an object along its own principal axes on the ground, so that it is the same whichever way it heads. */
export function cornersAround(hits: Hit[], geometry: Geometry): Corners {
  const toGround = geometry.spacingM ? onGround(geometry, geometry.spacingM) : (x: number, y: number): Point => [x, y];
  const { angleRad } = axesOf(ellipseOf(hits.map(({ x, y }) => toGround(x, y))));
  const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
  const toOwn = (x: number, y: number): Point => {
    const [east, south] = toGround(x, y);
    return [east * cos + south * sin, south * cos - east * sin];
  };
  const [[a, c], [b, d]] = [toOwn(1, 0), toOwn(0, 1)];
  const toPixels = ([along, abeam]: Point): Point => [
    (CELL_PX * (d * along - b * abeam)) / (a * d - b * c),
    (CELL_PX * (a * abeam - c * along)) / (a * d - b * c),
  ];
  const [x0, y0, x1, y1] = boxAround(hits.map(({ x, y }) => toOwn(x + 0.5, y + 0.5)));
  const [halfCellAlong, halfCellAbeam] = [Math.hypot(a, b) / 2, Math.hypot(c, d) / 2];
  return cornersOf([x0 - halfCellAlong, y0 - halfCellAbeam, x1 + halfCellAlong, y1 + halfCellAbeam]).map(
    toPixels,
  ) as Corners;
}

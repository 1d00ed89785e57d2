import { extent, mean } from 'd3-array';
import { onGround } from '../../src-preload/shared/measure.ts';
import type { Detection, Geometry } from '../../src-preload/shared/terms.ts';
import { CELL_PX } from './cfar/cells.ts';
import type { Hit } from './cfar/hits.ts';

/** An object's length and width along its own principal axes, so that a ship is as long whichever way it heads. */
export function extentOf(hits: Hit[], geometry: Geometry): Pick<Detection, 'lengthM' | 'widthM'> {
  if (!geometry.spacingM) return {};
  const metresOf = onGround(geometry, geometry.spacingM);
  const [middleX, middleY] = [mean(hits, ({ x }) => x)!, mean(hits, ({ y }) => y)!];
  const points = hits.map(({ x, y }) => metresOf(CELL_PX * (x - middleX), CELL_PX * (y - middleY)));
  const angle =
    Math.atan2(
      mean(points, ([x, y]) => 2 * x * y)!,
      mean(points, ([x, y]) => x * x - y * y)!,
    ) / 2;
  const sides = [angle, angle + Math.PI / 2].map((axis) => {
    const along = ([x, y]: number[]): number => x * Math.cos(axis) + y * Math.sin(axis);
    const [least = 0, most = 0] = extent(points, along);
    const cell = Math.hypot(along(metresOf(CELL_PX, 0)), along(metresOf(0, CELL_PX)));
    return Math.round(10 * (most - least + cell)) / 10;
  });
  return { lengthM: Math.max(...sides), widthM: Math.min(...sides) };
}

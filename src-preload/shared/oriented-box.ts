// Oriented boxes, in pixel edges with y downwards.
import { radians } from './geometry.ts';
import type { Box, Corners, Point } from './terms.ts';

/** Clockwise from the top left. */
export const cornersOf = ([x0, y0, x1, y1]: Box): Corners => [
  [x0, y0],
  [x1, y0],
  [x1, y1],
  [x0, y1],
];

/** A box that is turned clockwise about its centre. */
export function turned(box: Box, angleDeg: number): Corners {
  const [centreX, centreY] = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
  const [cos, sin] = [Math.cos(radians(angleDeg)), Math.sin(radians(angleDeg))];
  return cornersOf(box).map(([x, y]) => [
    centreX + (x - centreX) * cos - (y - centreY) * sin,
    centreY + (x - centreX) * sin + (y - centreY) * cos,
  ]) as Corners;
}

export function boxAround(points: readonly Point[]): Box {
  let [x0, y0, x1, y1] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    x0 = Math.min(x0, x);
    y0 = Math.min(y0, y);
    x1 = Math.max(x1, x);
    y1 = Math.max(y1, y);
  }
  return [x0, y0, x1, y1];
}

/** Opposite sides are averaged, since corners that were clicked one by one make no exact rectangle. */
export function sidesOf([a, b, c, d]: Corners): { length: number; width: number } {
  const apart = (from: Point, to: Point): number => Math.hypot(to[0] - from[0], to[1] - from[1]);
  const sides = [(apart(a, b) + apart(d, c)) / 2, (apart(b, c) + apart(a, d)) / 2];
  return { length: Math.max(...sides), width: Math.min(...sides) };
}

const cross = (from: Point, a: Point, b: Point): number =>
  (a[0] - from[0]) * (b[1] - from[1]) - (a[1] - from[1]) * (b[0] - from[0]);

/** Of a polygon whose sides do not cross. */
export function areaOf(polygon: readonly Point[]): number {
  const twice = polygon.reduce((sum, point, i) => sum + cross(polygon[0], polygon.at(i - 1)!, point), 0);
  return Math.abs(twice) / 2;
}

/** Clockwise, by Andrew's monotone chain. */
function convexHull(points: readonly Point[]): Point[] {
  const chainOf = (sorted: Point[]): Point[] => {
    const chain: Point[] = [];
    for (const point of sorted) {
      while (chain.length > 1 && cross(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...chainOf(sorted), ...chainOf(sorted.toReversed())];
}

/** A rounder hull is tried along this many of its sides, so that time grows no faster than its points. */
const MAX_DIRECTIONS = 360;

/** The rectangle of least area about some points. One of its sides lies along their hull. */
export function leastRectangle(points: readonly Point[]): Corners {
  const hull = convexHull(points);
  let best = { corners: cornersOf(boxAround(points)), area: Infinity };
  for (let i = 0; i < hull.length; i += Math.ceil(hull.length / MAX_DIRECTIONS)) {
    const [from, to] = [hull.at(i - 1)!, hull[i]];
    const angleRad = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
    const box = boxAround(hull.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]));
    const area = (box[2] - box[0]) * (box[3] - box[1]);
    if (area < best.area)
      best = { corners: cornersOf(box).map(([u, v]) => [u * cos - v * sin, u * sin + v * cos]) as Corners, area };
  }
  return best.corners;
}

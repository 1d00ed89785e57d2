// Second moments, from which both detectors take a target's own axes.
import { mean } from 'd3-array';
import type { Box, Corners, Point } from '../../src-preload/shared/terms.ts';

/** A centre, and the covariance about it. */
export interface Ellipse {
  x: number;
  y: number;
  xx: number;
  xy: number;
  yy: number;
}

/** Half the length and half the width, and how far the length is turned clockwise from the x axis. */
export interface Axes {
  major: number;
  minor: number;
  angleRad: number;
}

/** Of a rectangle's corners, this is the ellipse that touches its sides. */
export function ellipseOf(points: readonly Point[]): Ellipse {
  const [x, y] = [0, 1].map((axis) => mean(points, (point) => point[axis])!);
  let [xx, xy, yy] = [0, 0, 0];
  for (const point of points) {
    const [dx, dy] = [point[0] - x, point[1] - y];
    xx += (dx * dx) / points.length;
    xy += (dx * dy) / points.length;
    yy += (dy * dy) / points.length;
  }
  return { x, y, xx, xy, yy };
}

export function axesOf({ xx, xy, yy }: Ellipse): Axes {
  const [middle, apart] = [(xx + yy) / 2, Math.hypot((xx - yy) / 2, xy)];
  const angleRad = Math.atan2(2 * xy, xx - yy) / 2;
  return { major: Math.sqrt(middle + apart), minor: Math.sqrt(Math.max(middle - apart, 0)), angleRad };
}

/** From -1 to 1: how far it leans along a diagonal of its upright box. */
export const correlationOf = ({ xx, xy, yy }: Ellipse): number => xy / Math.sqrt(xx * yy) || 0;

/** Clockwise, and the side from the first corner to the second is a long one. */
export function rectangleOf([x, y]: Point, { major, minor, angleRad }: Axes): Corners {
  const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
  const corner = (along: number, abeam: number): Point => [
    x + along * cos - abeam * sin,
    y + along * sin + abeam * cos,
  ];
  return [corner(-major, -minor), corner(major, -minor), corner(major, minor), corner(-major, minor)];
}

export const boxAbout = ([x, y]: Point, halfWidth: number, halfHeight: number): Box => [
  x - halfWidth,
  y - halfHeight,
  x + halfWidth,
  y + halfHeight,
];

/** Squared, in units of the ellipse's own radius that way. */
export function distanceFrom({ x, y, xx, xy, yy }: Ellipse, placeX: number, placeY: number): number {
  const [dx, dy] = [placeX - x, placeY - y];
  return (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy);
}

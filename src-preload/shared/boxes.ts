// Upright boxes.
import type { Box, Point } from './terms.ts';

export const centreOf = (box: Box): Point => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];

export const longerSideOf = (box: Box): number => Math.max(box[2] - box[0], box[3] - box[1]);

export const boxArea = (box: Box): number => Math.max(box[2] - box[0], 0) * Math.max(box[3] - box[1], 0);

export const holds = (box: Box, [x, y]: Point): boolean => x >= box[0] && y >= box[1] && x < box[2] && y < box[3];

/** It has no area where they do not meet. */
export const intersectionOf = (a: Box, b: Box): Box => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

export const grown = (box: Box, by: number): Box => [box[0] - by, box[1] - by, box[2] + by, box[3] + by];

/** Intersection over union (IoU). */
export function overlapOf(a: Box, b: Box): number {
  const shared = boxArea(intersectionOf(a, b));
  return shared && shared / (boxArea(a) + boxArea(b) - shared);
}

/** Generalised IoU (Rezatofighi and others, 2019), which goes on falling as boxes that do not meet move apart. */
export function generalisedOverlapOf(a: Box, b: Box): number {
  const shared = boxArea(intersectionOf(a, b));
  const union = boxArea(a) + boxArea(b) - shared;
  const hull = (Math.max(a[2], b[2]) - Math.min(a[0], b[0])) * (Math.max(a[3], b[3]) - Math.min(a[1], b[1]));
  return shared / union - 1 + union / hull;
}

/** Whether its longer side is within limits, which are given in columns and in rows. */
export function isOfSize(
  [x0, y0, x1, y1]: Box,
  { least, most }: Record<'least' | 'most', { x: number; y: number }>,
): boolean {
  return (x1 - x0 >= least.x || y1 - y0 >= least.y) && x1 - x0 <= most.x && y1 - y0 <= most.y;
}

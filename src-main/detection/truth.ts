import type { Box, Corners, Point } from '../../src-preload/shared/terms.ts';

/** What the analyst has said of a scene, in its pixels. */
export interface SceneTruth {
  targets: { box: Box; corners: Corners | null }[];
  /** Said to be no target. */
  dismissed: Box[];
  /** These may be targets or not, so they count neither way. */
  undecided: Box[];
  /** Polygons in which every target has its box. Only there does the rest count as empty ground. */
  reviewed: Point[][];
}

/** By the count of the sides that a ray from the point crosses. */
function isInside(polygon: Point[], [x, y]: Point): boolean {
  let inside = false;
  for (let i = 0, last = polygon.length - 1; i < polygon.length; last = i++) {
    const [from, to] = [polygon[last], polygon[i]];
    if (from[1] > y !== to[1] > y && x < from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1]))
      inside = !inside;
  }
  return inside;
}

export const isReviewed = ({ reviewed }: SceneTruth, point: Point): boolean =>
  reviewed.some((polygon) => isInside(polygon, point));

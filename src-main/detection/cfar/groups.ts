import type { Box } from '../../../src-preload/shared/terms.ts';

interface Point {
  x: number;
  y: number;
}

/** Splits points, given row by row, into groups that are linked by steps of at most `reach` along each axis. */
export function linkedGroups<Member extends Point>(points: Member[], reach: number): Member[][] {
  const parents = new Int32Array(points.length).map((_, index) => index);
  const rootOf = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  const link = (a: number, b: number): void => {
    parents[rootOf(a)] = rootOf(b);
  };

  // For each row above, the first point that is not left of the reach of the current one. It only ever moves on.
  const cursors = new Int32Array(reach + 1);
  for (let index = 0; index < points.length; index++) {
    const { x, y } = points[index];
    for (let up = 0; up <= reach; up++) {
      let other = cursors[up];
      while (points[other].y < y - up || (points[other].y === y - up && points[other].x < x - reach)) other++;
      cursors[up] = other;
      // Neighbours in that row are linked already, so one of each run is enough.
      for (
        let lastX = -Infinity;
        other < index && points[other].y === y - up && points[other].x <= x + reach;
        other++
      ) {
        if (points[other].x - lastX > reach) link(index, other);
        lastX = points[other].x;
      }
    }
  }

  const groups = new Map<number, Member[]>();
  points.forEach((point, index) => {
    const root = rootOf(index);
    if (!groups.get(root)?.push(point)) groups.set(root, [point]);
  });
  return [...groups.values()];
}

export function boundsOf(points: Point[]): Box {
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    box[0] = Math.min(box[0], x);
    box[1] = Math.min(box[1], y);
    box[2] = Math.max(box[2], x + 1);
    box[3] = Math.max(box[3], y + 1);
  }
  return box;
}

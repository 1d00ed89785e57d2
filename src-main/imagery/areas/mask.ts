// A set of a scene's pixels, as runs. Unlike polygons, these are joined and subtracted exactly, whatever their shape.
import { bisector, bisectRight, sum } from 'd3-array';
import type { Polygon } from '../../../src-preload/shared/areas.ts';
import type { Box, Point } from '../../../src-preload/shared/terms.ts';
import type { Size } from '../pixels.ts';

/** Rows that are alike. `edges` are the columns at which their runs begin and end in turn. */
interface Band {
  top: number;
  bottom: number;
  edges: number[];
}

/** From the top down. An empty mask has no band. */
export type Mask = Band[];

type Run = [from: number, to: number];

const byBottom = bisector((band: Band) => band.bottom);

const edgesAt = (mask: Mask, y: number): number[] => {
  const band = mask.at(byBottom.right(mask, y));
  return band && band.top <= y ? band.edges : [];
};

const isInRun = (edges: number[], x: number): boolean => bisectRight(edges, x) % 2 === 1;

const runsOf = (edges: number[]): Run[] => edges.flatMap((edge, i): Run[] => (i % 2 ? [[edges[i - 1], edge]] : []));

const ascending = (values: Iterable<number>): number[] => [...values].sort((a, b) => a - b);

function extend(mask: Mask, band: Band): void {
  const last = mask.at(-1);
  if (last?.bottom === band.top && last.edges.join() === band.edges.join()) last.bottom = band.bottom;
  else if (band.edges.length > 0) mask.push(band);
}

export const wholeMask = ({ width, height }: Size): Mask => [{ top: 0, bottom: height, edges: [0, width] }];

/** For each row, the columns at which the line through its pixels' centres enters or leaves a polygon. */
function crossingsOf(polygon: Polygon, { width, height }: Size): Map<number, number[]> {
  const firstFrom = (at: number, extent: number): number => Math.min(Math.max(Math.ceil(at - 0.5), 0), extent);
  const rows = new Map<number, number[]>();
  for (const ring of polygon) {
    ring.forEach(([x1, y1], i) => {
      const [x0, y0] = ring.at(i - 1)!;
      for (let row = firstFrom(Math.min(y0, y1), height); row < firstFrom(Math.max(y0, y1), height); row++) {
        if (!rows.has(row)) rows.set(row, []);
        rows.get(row)!.push(firstFrom(x0 + ((row + 0.5 - y0) * (x1 - x0)) / (y1 - y0), width));
      }
    });
  }
  return rows;
}

/** The pixels whose centres lie in any of the polygons. */
export function maskOf(polygons: Polygon[], size: Size): Mask {
  const rows: Run[][] = [];
  for (const polygon of polygons) {
    for (const [row, crossings] of crossingsOf(polygon, size)) {
      for (const run of runsOf(ascending(crossings))) (rows[row] ??= []).push(run);
    }
  }
  const mask: Mask = [];
  rows.forEach((runs, top) => {
    const edges: number[] = [];
    for (const [from, to] of runs.sort((a, b) => a[0] - b[0])) {
      if (from <= (edges.at(-1) ?? -1)) edges.push(Math.max(edges.pop()!, to));
      else if (to > from) edges.push(from, to);
    }
    extend(mask, { top, bottom: top + 1, edges });
  });
  return mask;
}

function combined(one: Mask, other: Mask, keeps: (inOne: boolean, inOther: boolean) => boolean): Mask {
  const mask: Mask = [];
  const rows = ascending(new Set([...one, ...other].flatMap(({ top, bottom }) => [top, bottom])));
  rows.slice(0, -1).forEach((top, i) => {
    const [first, second] = [edgesAt(one, top), edgesAt(other, top)];
    const isKept = (x: number): boolean => keeps(isInRun(first, x), isInRun(second, x));
    const edges = ascending(new Set([...first, ...second])).filter((x) => isKept(x) !== isKept(x - 1));
    extend(mask, { top, bottom: rows[i + 1], edges });
  });
  return mask;
}

export const union = (one: Mask, other: Mask): Mask => combined(one, other, (a, b) => a || b);
export const intersection = (one: Mask, other: Mask): Mask => combined(one, other, (a, b) => a && b);
export const difference = (one: Mask, other: Mask): Mask => combined(one, other, (a, b) => a && !b);

export const covers = (mask: Mask, [x, y]: Point): boolean => isInRun(edgesAt(mask, y), x);

export function touches(mask: Mask, [x0, y0, x1, y1]: Box): boolean {
  for (let i = byBottom.right(mask, y0); i < mask.length && mask[i].top < y1; i++) {
    const { edges } = mask[i];
    if (isInRun(edges, x0) || edges[bisectRight(edges, x0)] < x1) return true;
  }
  return false;
}

export const pixelsIn = (mask: Mask): number =>
  sum(mask, ({ top, bottom, edges }) => (bottom - top) * sum(runsOf(edges), ([from, to]) => to - from));

// Where things go in a figure of a scene, in units of which a page prints about 1.4 to a point.
import { greatest, groups, mean } from 'd3-array';
import Flatbush from 'flatbush';
import { boxAround } from '../../../../src-preload/shared/oriented-box.ts';
import type { Box, Corners, Point } from '../../../../src-preload/shared/terms.ts';
import { centreOf } from '../../../../src-preload/shared/boxes.ts';
import type { Size } from '../../../imagery/pixels.ts';
import type { Region } from '../../../imagery/raster.ts';

export const WIDTH = 760;

/** The most that leaves room for the heading and the counts on the first page. */
const MAX_HEIGHT = 490;

/** Clear ground about the outermost targets, for their labels. */
const MARGIN = 36;
const MAX_ZOOM = 2;

/** A target is never drawn smaller, however large the scene. */
const MIN_MARK = 5;

const LABEL = { height: 13, digit: 6.6, padding: 5 };

/** A crowd of targets that have no room for their labels gets a figure of its own, of about this share of the first. */
const CLOSE_UPS = { most: 3, leastTargets: 5, share: 1 / 4 };

export interface Mark {
  outline: Corners;
  colour: string;
  isConfirmed: boolean;
}

export type TargetMark = Mark & { id: number; label: string };

export interface Layout {
  region: Region;
  height: number;
  /** Units to a pixel. */
  scale: number;
  toFigure: (pixel: Point) => Point;
  /** Those in view, with their outlines in the figure. */
  marks: (TargetMark & { labelBox?: Box })[];
}

/** The ground about some points, in the figure's shape as far as the scene reaches. */
function regionAbout(scene: Size, points: Point[]): Region {
  if (points.length === 0) return { x: 0, y: 0, width: scene.width, height: scene.height };
  const [x0, y0, x1, y1] = boxAround(points);
  const scale = Math.min((WIDTH - 2 * MARGIN) / (x1 - x0), (MAX_HEIGHT - 2 * MARGIN) / (y1 - y0), MAX_ZOOM);
  const along = (middle: number, side: number, extent: number): [start: number, length: number] => {
    const length = Math.min(Math.ceil(side / scale), extent);
    return [Math.round(Math.min(Math.max(middle - length / 2, 0), extent - length)), length];
  };
  const [x, width] = along((x0 + x1) / 2, WIDTH, scene.width);
  const [y, height] = along((y0 + y1) / 2, MAX_HEIGHT, scene.height);
  return { x, y, width, height };
}

/** Each goes above its target, or else below. One that would hide a target or another label is left out. */
function withLabels(marks: TargetMark[], height: number): Layout['marks'] {
  if (marks.length === 0) return [];
  const targets = new Flatbush(marks.length);
  for (const { outline } of marks) targets.add(...boxAround(outline));
  targets.finish();
  const placed: Box[] = [];
  const isFree = ([x0, y0, x1, y1]: Box): boolean =>
    y0 >= 0 &&
    y1 <= height &&
    placed.every((box) => box[0] >= x1 || box[2] <= x0 || box[1] >= y1 || box[3] <= y0) &&
    targets.search(x0, y0, x1, y1).length === 0;
  return marks.map((mark) => {
    const [x0, y0, x1, y1] = boxAround(mark.outline);
    const width = mark.label.length * LABEL.digit + LABEL.padding;
    const left = Math.min(Math.max((x0 + x1 - width) / 2, 0), WIDTH - width);
    const places = [y0 - LABEL.height - 1, y1 + 1].map((top): Box => [left, top, left + width, top + LABEL.height]);
    const labelBox = places.find(isFree);
    if (labelBox) placed.push(labelBox);
    return { ...mark, labelBox };
  });
}

function layoutOf(region: Region, marks: TargetMark[]): Layout {
  const scale = Math.min(WIDTH / region.width, MAX_HEIGHT / region.height);
  const [left, height] = [(WIDTH - scale * region.width) / 2, scale * region.height];
  const toFigure = ([x, y]: Point): Point => [left + scale * (x - region.x), scale * (y - region.y)];
  const inView = marks.flatMap((mark) => {
    const outline = mark.outline.map(toFigure);
    const [x0, y0, x1, y1] = boxAround(outline);
    if (x1 < 0 || x0 > WIDTH || y1 < 0 || y0 > height) return [];
    const [middle, growth] = [centreOf([x0, y0, x1, y1]), Math.max(1, MIN_MARK / Math.max(x1 - x0, y1 - y0))];
    const grown = outline.map((point) => point.map((value, axis) => middle[axis] + growth * (value - middle[axis])));
    return { ...mark, outline: grown as Corners };
  });
  return { region, height, scale, toFigure, marks: withLabels(inView, height) };
}

/** A figure of all the marks and other points, and then its close-ups. */
export function layoutsOf(scene: Size, marks: TargetMark[], others: Point[]): Layout[] {
  const layouts = [layoutOf(regionAbout(scene, [...marks.flatMap(({ outline }) => outline), ...others]), marks)];
  const side = (CLOSE_UPS.share * WIDTH) / layouts[0].scale;
  let left = marks.map(({ id, outline }) => ({ id, outline, at: centreOf(boxAround(outline)) }));
  const labelled = new Set(layouts[0].marks.flatMap(({ id, labelBox }) => (labelBox ? id : [])));
  left = left.filter(({ id }) => !labelled.has(id));
  while (layouts.length <= CLOSE_UPS.most && left.length > 0) {
    const cells = groups(left, ({ at }) => at.map((value) => Math.floor(value / side)).join());
    const [, fullest] = greatest(cells, ([, inCell]) => inCell.length)!;
    const middle = [0, 1].map((axis) => mean(fullest, ({ at }) => at[axis])!);
    const crowd = new Set(
      left.filter(({ at }) => at.every((value, axis) => Math.abs(value - middle[axis]) <= side / 2)),
    );
    if (crowd.size < CLOSE_UPS.leastTargets) break;
    const closeUp = layoutOf(
      regionAbout(
        scene,
        [...crowd].flatMap(({ outline }) => outline),
      ),
      marks,
    );
    if (closeUp.scale < 1.5 * layouts[0].scale) break;
    layouts.push(closeUp);
    const shown = new Set(closeUp.marks.map(({ id }) => id));
    left = left.filter(({ id }) => !shown.has(id));
  }
  return layouts;
}

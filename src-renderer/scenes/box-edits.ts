// Moving, resizing and turning a box, upright or oriented, in the pixels of its scene.
import { range } from 'd3-array';
import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import { boxAround, cornersOf } from '../../src-preload/shared/oriented-box.ts';
import { outlineOf } from '../../src-preload/shared/target-list.ts';
import type { Box, Corners, Point } from '../../src-preload/shared/terms.ts';

export type Shape = Pick<SceneTarget, 'box' | 'corners'>;

type Size = { width: number; height: number };

/** For each of a box's sides, whether it is held: those at the start of its two axes, and then those at their ends. */
export type Grip = boolean[];

/** A box's middle, and the steps across it from side to side. An upright one's are to the right and down. */
interface Axes {
  middle: Point;
  axes: [Point, Point];
}

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const stepFrom = (from: Point, to: Point): Point => [to[0] - from[0], to[1] - from[1]];

const along = (from: Point, step: Point, times: number): Point => [
  from[0] + times * step[0],
  from[1] + times * step[1],
];

const cross = (a: Point, b: Point): number => a[0] * b[1] - a[1] * b[0];

export function axesOf(shape: Shape): Axes {
  const [a, b, c, d] = outlineOf(shape);
  const mean = (one: Point, other: Point): Point => along(one, stepFrom(one, other), 0.5);
  return {
    middle: mean(mean(a, c), mean(b, d)),
    axes: [stepFrom(mean(a, d), mean(b, c)), stepFrom(mean(a, b), mean(d, c))],
  };
}

export const longerAxisOf = ({ axes }: Axes): 0 | 1 => (Math.hypot(...axes[1]) > Math.hypot(...axes[0]) ? 1 : 0);

/** A step as multiples of the two axes. */
const inAxes = ([u, v]: Axes['axes'], step: Point): Point => [
  cross(step, v) / cross(u, v),
  cross(u, step) / cross(u, v),
];

/** How far a point lies inside each side, in the order of a grip. It is negative outside. */
export function depthsIn(shape: Shape, point: Point): number[] {
  const { middle, axes } = axesOf(shape);
  const shares = inAxes(axes, stepFrom(middle, point));
  return range(4).map((side) => (0.5 + (side < 2 ? 1 : -1) * shares[side % 2]) * Math.hypot(...axes[side % 2]));
}

/** The smallest of the targets whose outlines lie within `reach` of a point. One that holds the point comes first. */
export function targetAt(targets: SceneTarget[], point: Point, reach: number): SceneTarget | undefined {
  const [x, y] = point;
  const areaOf = (target: SceneTarget): number => Math.abs(cross(...axesOf(target).axes));
  const near = targets
    .filter(({ box, corners }) => {
      const [x0, y0, x1, y1] = corners ? boxAround(corners) : box;
      return x > x0 - reach && x < x1 + reach && y > y0 - reach && y < y1 + reach;
    })
    .map((target) => ({ target, area: areaOf(target), outside: -Math.min(0, ...depthsIn(target, point)) }))
    .filter(({ outside }) => outside < reach);
  // A box too small to aim at counts as hit from anywhere within reach.
  const missOf = ({ outside, area }: (typeof near)[0]): number => (area < (2 * reach) ** 2 ? 0 : outside);
  return near.sort((a, b) => missOf(a) - missOf(b) || a.area - b.area).at(0)?.target;
}

/** Whole pixels inside the scene, about some points. */
export function uprightAbout(points: Point[], { width, height }: Size): Shape {
  const box = boxAround(points).map((edge, i) => clamp(Math.round(edge), 0, i % 2 ? height : width)) as Box;
  return { box, corners: null };
}

const oriented = (corners: Point[], scene: Size): Shape => ({
  box: uprightAbout(corners, scene).box,
  corners: corners.map((corner) => corner.map((value) => Math.round(100 * value) / 100)) as Corners,
});

/** The box whose centre line joins two points, and whose side passes through a third. */
export function orientedAlong(from: Point, to: Point, side: Point, scene: Size): Shape {
  const step = stepFrom(from, to);
  const length = Math.hypot(...step);
  const reach = Math.max(Math.abs(cross(step, stepFrom(from, side))) / length, 1) / length;
  const corners = cornersOf([0, -reach, 1, reach]).map(([u, v]) => along(along(from, step, u), [-step[1], step[0]], v));
  return oriented(corners, scene);
}

/** By whole pixels. It stops at the scene's edge, and keeps its size. */
export function moved({ box, corners }: Shape, by: Point, { width, height }: Size): Shape {
  const step = by.map((px, axis) => clamp(Math.round(px), -box[axis], [width, height][axis] - box[axis + 2])) as Point;
  return {
    box: box.map((edge, i) => edge + step[i % 2]) as Box,
    corners: corners && (corners.map((corner) => along(corner, step, 1)) as Corners),
  };
}

/** The sides that are held follow a step along the box's own axes, and stop a pixel short of those opposite. */
export function resized(shape: Shape, grip: Grip, by: Point, scene: Size): Shape {
  const { middle, axes } = axesOf(shape);
  const growths = inAxes(axes, by).map((share, axis) =>
    Math.max((Number(grip[axis + 2]) - Number(grip[axis])) * share, 1 / Math.hypot(...axes[axis]) - 1),
  );
  const corners = outlineOf(shape).map((corner) =>
    inAxes(axes, stepFrom(middle, corner)).reduce(
      (point: Point, share, axis) => along(point, axes[axis], growths[axis] * (share + (grip[axis] ? -0.5 : 0.5))),
      corner,
    ),
  );
  return shape.corners ? oriented(corners, scene) : uprightAbout(corners, scene);
}

/** Clockwise about its middle. */
export function turnedBy(shape: Shape, angleRad: number, scene: Size): Shape {
  const { middle } = axesOf(shape);
  const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
  const turn = ([x, y]: Point): Point => along(middle, [x * cos - y * sin, x * sin + y * cos], 1);
  return oriented(
    outlineOf(shape).map((corner) => turn(stepFrom(middle, corner))),
    scene,
  );
}

/** The middle of one end of a box, and the knob beyond it by which the box is turned. */
export function knobOf(shape: Shape, beyond: number): [end: Point, knob: Point] {
  const frame = axesOf(shape);
  const axis = frame.axes[longerAxisOf(frame)];
  return [along(frame.middle, axis, 0.5), along(frame.middle, axis, 0.5 + beyond / Math.hypot(...axis))];
}

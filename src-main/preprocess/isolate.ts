// Masks what stands beside a target: another vehicle, a wall, or brighter ground.
import { least, range, sum } from 'd3-array';
import type { Chip } from '../imagery/chip.ts';
import type { Size } from '../imagery/pixels.ts';
import { meanShift, middleOf, type Mass, type Place } from './centre.ts';
import type { Warp } from './frame.ts';
import { NODATA, type Levels } from './levels.ts';
import { Orientation } from './orientation.ts';

/** With no box, the target is the bright mass under a Gaussian this wide. Neighbours lie 2.5 times as far from it. */
const TARGET_SIGMA = 8;

/** A neighbour has at least this share of the target's mass. */
const NEIGHBOUR_SHARE = 0.2;

/** The first line that is kept on each axis, and the one past the last. */
export type Bounds = Record<'x' | 'y', [number, number]>;

/** The size that a chip's box takes once the chip is upright and warped. */
export function warpedBox(chip: Chip, warp: Warp): Size | undefined {
  if (!chip.box) return undefined;
  const grid = new Orientation(chip, 'up');
  const [x, y] = grid.inGrid(0, 0);
  const [across, down] = [grid.inGrid(chip.box.width, 0), grid.inGrid(0, chip.box.height)];
  // The box's inscribed ellipse is turned, since its corners seldom hold any of the target.
  return {
    width: Math.hypot(across[0] - x, down[0] - x) / warp.crossRange,
    height: Math.hypot(across[1] - y, down[1] - y) / warp.range,
  };
}

/** Where the target is taken to lie: in its box, or else about the bright mass that is nearest to the middle. */
function targetIn(levels: Levels, masses: Mass[], box?: Size): { target: Mass; reach: Place } {
  const nearest = meanShift(levels, masses, [TARGET_SIGMA, TARGET_SIGMA]);
  return box
    ? { target: { ...middleOf(levels), mass: nearest.mass }, reach: { x: box.width / 2, y: box.height / 2 } }
    : { target: nearest, reach: { x: 2.5 * TARGET_SIGMA, y: 2.5 * TARGET_SIGMA } };
}

const isBeyond = (place: Place, centre: Place, reach: Place): boolean =>
  Math.abs(place.x - centre.x) > reach.x || Math.abs(place.y - centre.y) > reach.y;

/** Whether a place lay on a neighbour. With no box, masking must have left a target to show for it. */
export function wasOnNeighbour(place: Place, masked: Levels, masses: Mass[], box?: Size): boolean {
  const { target, reach } = targetIn(masked, masses, box);
  const showsTarget = !!box || target.mass > NEIGHBOUR_SHARE * sum(masses, (cell) => cell.mass);
  return showsTarget && [target, middleOf(masked)].every((centre) => isBeyond(place, centre, reach));
}

/** Bounds along the darkest line between the target and each neighbour, or nothing where it stands alone. */
export function boundsOf(levels: Levels, masses: Mass[], box?: Size): Bounds | undefined {
  const { target, reach } = targetIn(levels, masses, box);
  const outside = masses.filter((cell) => isBeyond(cell, target, reach));
  if (sum(outside, (cell) => cell.mass) <= NEIGHBOUR_SHARE * target.mass) return undefined;
  const cut = (axis: 'x' | 'y', side: -1 | 1): number | undefined => {
    const other = axis === 'x' ? 'y' : 'x';
    const distance = (cell: Mass): number => side * (cell[axis] - target[axis]);
    const beyond = outside.filter(
      (cell) => distance(cell) > reach[axis] * Math.max(Math.abs(cell[other] - target[other]) / reach[other], 1),
    );
    const mass = sum(beyond, (cell) => cell.mass);
    if (mass <= NEIGHBOUR_SHARE * target.mass) return undefined;
    const lines = range(box ? reach[axis] : TARGET_SIGMA, sum(beyond, (cell) => cell.mass * distance(cell)) / mass);
    const brightnessAt = (line: number): number =>
      sum(masses, (cell) => cell.mass * Math.max(TARGET_SIGMA - Math.abs(distance(cell) - line), 0) ** 2);
    return Math.round(target[axis] + side * least(lines, brightnessAt)!);
  };
  const [left, right, top, bottom] = [cut('x', -1), cut('x', 1), cut('y', -1), cut('y', 1)];
  if ((left ?? right ?? top ?? bottom) === undefined) return undefined;
  return { x: [left ?? 0, right ?? levels.width], y: [top ?? 0, bottom ?? levels.height] };
}

/** Turns all that lies outside the bounds into nodata, in place. */
export function maskOutside({ width, height, values }: Levels, { x: [left, right], y: [top, bottom] }: Bounds): void {
  for (let y = 0; y < height; y++) {
    const row = values.subarray(y * width, (y + 1) * width);
    if (y < top || y >= bottom) row.fill(NODATA);
    else row.fill(NODATA, 0, Math.max(left, 0)).fill(NODATA, right);
  }
}

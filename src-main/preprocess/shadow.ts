// The way in which one target's shadow falls. Only the order of the pixels is used, so no stretch changes it.
import { bisectLeft, bisectRight, blur2, range } from 'd3-array';
import type { Chip } from '../imagery/chip.ts';
import type { Point } from './orientation.ts';
import type { Image } from './resample.ts';
import { uprightAmplitude } from './upright.ts';

/** A vehicle and its shadow lie within this many samples of the middle. Finer pixels are thinned to this spacing. */
const REACH = 48;
const SPACING_M = 0.2;

/** Every so many samples are enough to rank the rest against. */
const RANKING_STEP = 17;

/** Once speckle is blurred out of the ranks, returns lie this far above the middle, and shadow this far below. */
const BLUR_RADIUS = 3;
const DEPARTURE = 0.2;

/** In samples: a target and its shadow are each one patch, unlike a coast, a wake or a town, and a glint casts none. */
const RADIUS = { least: 4, most: 13 };

/** They lie side by side, at least this many times their joint radius apart. */
const MIN_SEPARATION = 1.3;

/** Speckle alone leaves less darkness than this. */
const MIN_DARKNESS = 0.05;

/** From 0 to 1, for the chip's middle as it is stored. Nodata ranks as plain ground. */
function ranksOf(chip: Chip, [stepX, stepY]: Point): Image {
  const [width, height] = [chip.width / stepX, chip.height / stepY].map((side) =>
    Math.min(2 * REACH, Math.floor(side)),
  );
  const middle = uprightAmplitude({ ...chip, geometry: {} }, { width: width * stepX, height: height * stepY });
  const values = new Float32Array(width * height);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++) values[i++] = middle.values[y * stepY * middle.width + x * stepX];
  }
  const sorted = Float32Array.from(range(0, values.length, RANKING_STEP), (i) => values[i])
    .filter((value) => !Number.isNaN(value))
    .sort();
  const ranks = new Map<number, number>([[NaN, 0.5]]);
  for (let i = 0; i < values.length; i++) {
    let rank = ranks.get(values[i]);
    if (rank === undefined) {
      rank = (bisectLeft(sorted, values[i]) + bisectRight(sorted, values[i])) / 2 / sorted.length;
      ranks.set(values[i], rank);
    }
    values[i] = rank;
  }
  return { width, height, values };
}

/** The mass, the centroid and the root-mean-square radius of what `weightOf` picks out. */
function momentsOf(
  { width, height, values }: Image,
  weightOf: (rank: number) => number,
): Record<'mass' | 'x' | 'y' | 'radius', number> {
  let [mass, sumX, sumY, squares] = [0, 0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const weight = weightOf(values[i]);
    if (weight === 0) continue;
    const x = (i % width) - width / 2;
    const y = Math.floor(i / width) - height / 2;
    if (x * x + y * y > REACH ** 2) continue;
    mass += weight;
    sumX += weight * x;
    sumY += weight * y;
    squares += weight * (x * x + y * y);
  }
  const [x, y] = [sumX / mass, sumY / mass];
  return { mass, x, y, radius: Math.sqrt(Math.max(squares / mass - x * x - y * y, 0)) };
}

/** The step in pixels from the target in a chip's middle to its shadow. Undefined where it casts no clear one. */
export function shadowOf(chip: Chip): Point | undefined {
  const { x, y } = chip.geometry.spacingM ?? { x: SPACING_M, y: SPACING_M };
  const steps = [x, y].map((spacing) => Math.max(Math.round(SPACING_M / spacing), 1)) as Point;
  const ranks = ranksOf(chip, steps);
  blur2({ data: ranks.values, width: ranks.width, height: ranks.height }, BLUR_RADIUS);
  const returns = momentsOf(ranks, (rank) => Math.max(rank - 0.5 - DEPARTURE, 0));
  const shadow = momentsOf(ranks, (rank) => Math.max(0.5 - DEPARTURE - rank, 0) ** 2);
  const [right, down] = [shadow.x - returns.x, shadow.y - returns.y];
  const isClear =
    shadow.mass > MIN_DARKNESS &&
    returns.radius > RADIUS.least &&
    Math.max(returns.radius, shadow.radius) < RADIUS.most &&
    Math.hypot(right, down) > MIN_SEPARATION * Math.hypot(returns.radius, shadow.radius);
  return isClear ? [right * steps[0], down * steps[1]] : undefined;
}

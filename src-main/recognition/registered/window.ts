// The part of the field that a class looks at: an ellipse that holds its target and shadow, sampled at every second pixel.
import { cross, cumsum, range } from 'd3-array';
import type { Picture } from '../recogniser.ts';
import { emptyField, FIELD_REACH, FIELD_SIDE, placeOf, type Field } from './field.ts';

/** Pixels from the field's centre to the window's edges. It is as wide to the left as to the right. */
export interface Extent {
  across: number;
  above: number;
  below: number;
}

/** Centring is good to about this many pixels. The rest is found by trying every shift. */
const MAX_SHIFT = 2;
export const SHIFTS = cross(range(-MAX_SHIFT, MAX_SHIFT + 1), range(-MAX_SHIFT, MAX_SHIFT + 1), (x, y) => ({ x, y }))
  .filter(({ x, y }) => Math.hypot(x, y) < MAX_SHIFT + 0.5)
  .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));

export const MAX_EXTENT = FIELD_REACH - 2 * MAX_SHIFT;
const MIN_EXTENT = 16;

/** Ground seldom leaves a value this far from zero in a field. */
const TARGET_VALUE = 0.3;

/** Values count only up to this, so that a faint shadow has as much say as a bright return. */
const SURE_VALUE = 0.6;

/** The share of the target's energy that may lie past each edge, before the margin is added. */
const SPILLED_SHARE = 0.02;

/** Makes up for the corners that an ellipse cuts, and lets a class see that another target is larger than its own. */
const MARGIN = 10;

/** Rough ground adds up to this much to each row or column of a field. */
const GROUND_PER_LINE = 0.3;

/** The first and last place of the part of a profile that the target fills, from the field's centre. */
function filledSpan(profile: Float64Array, fieldCount: number): [number, number] {
  const sums = cumsum(profile, (value) => Math.max(value / fieldCount - GROUND_PER_LINE, 0));
  const total = sums[FIELD_SIDE - 1];
  if (total === 0) return [-FIELD_REACH, FIELD_REACH];
  const reaching = (share: number): number => sums.findIndex((sum) => sum >= share * total) - FIELD_REACH;
  return [reaching(SPILLED_SHARE), reaching(1 - SPILLED_SHARE)];
}

/** The extent that holds the targets and shadows in these fields. */
export function extentOf(fields: Field[]): Extent {
  const byColumn = new Float64Array(FIELD_SIDE);
  const byRow = new Float64Array(FIELD_SIDE);
  for (const field of fields) {
    for (let i = 0; i < field.length; i++) {
      const excess = Math.min(Math.abs(field[i]), SURE_VALUE) - TARGET_VALUE;
      if (excess <= 0) continue;
      byColumn[i % FIELD_SIDE] += excess ** 2;
      byRow[Math.floor(i / FIELD_SIDE)] += excess ** 2;
    }
  }
  const [left, right] = filledSpan(byColumn, fields.length);
  const [top, bottom] = filledSpan(byRow, fields.length);
  const withMargin = (pixels: number): number =>
    Math.min(Math.max(2 * Math.ceil((pixels + MARGIN) / 2), MIN_EXTENT), MAX_EXTENT);
  return { across: withMargin(Math.max(-left, right)), above: withMargin(-top), below: withMargin(bottom) };
}

export class Window {
  readonly extent: Extent;
  /** The samples' pixels, from the field's centre. */
  readonly points: { x: number; y: number }[];
  /** The samples' places in a field. */
  readonly places: Int32Array;
  /** For each sample, the one that takes its place when left and right are swapped. */
  readonly #opposites: Int32Array;

  constructor(extent: Extent) {
    const { across, above, below } = extent;
    const isInside = (x: number, y: number): boolean =>
      Math.hypot(x / (across + 1), (2 * y + above - below) / (above + below + 2)) < 1;
    const rows = range(-above, below + 1, 2).map((y) =>
      range(-across, across + 1, 2).flatMap((x) => (isInside(x, y) ? { x, y } : [])),
    );
    this.extent = extent;
    this.points = rows.flat();
    this.places = Int32Array.from(this.points, ({ x, y }) => placeOf(x, y));
    // Each row is symmetric, and its samples are two pixels apart.
    this.#opposites = Int32Array.from(this.points, ({ x }, sample) => sample - x);
  }

  get size(): number {
    return this.places.length;
  }

  /** Writes the samples of a field under one shift into `into` from `start` on, and returns their energy. */
  read(field: Field, shift: number, into: Float32Array, start = 0): number {
    const { places } = this;
    const offset = SHIFTS[shift].y * FIELD_SIDE + SHIFTS[shift].x;
    let energy = 0;
    for (let i = 0; i < places.length; i++) {
      const value = field[places[i] + offset];
      into[start + i] = value;
      energy += value * value;
    }
    return energy;
  }

  /** [rows, size] to [2 · rows, size]: the rows, then their mirror images. */
  withMirrorImages(rows: Float32Array): Float32Array {
    const { size } = this;
    const both = new Float32Array(2 * rows.length);
    both.set(rows);
    for (let start = 0; start < rows.length; start += size) {
      for (let i = 0; i < size; i++) both[rows.length + start + i] = rows[start + this.#opposites[i]];
    }
    return both;
  }

  /** A field with these samples, cubic interpolation between them, and zeros outside the window. */
  painted(samples: ArrayLike<number>): Field {
    const field = emptyField();
    this.places.forEach((place, i) => (field[place] = samples[i]));
    const between = (place: number, step: number): void => {
      const far = (field[place - 3 * step] ?? 0) + (field[place + 3 * step] ?? 0);
      field[place] = (9 * (field[place - step] + field[place + step]) - far) / 16;
    };
    for (const place of this.places) between(place + 1, 1);
    for (const place of this.places) for (const x of [0, 1]) between(place + FIELD_SIDE + x, FIELD_SIDE);
    return field;
  }

  picture(samples: ArrayLike<number>): Picture {
    const { across, above, below } = this.extent;
    const field = this.painted(samples);
    const width = 2 * across + 1;
    const height = above + below + 1;
    const corner = placeOf(-across, -above);
    const values = new Float32Array(width * height).map(
      (_, i) => field[corner + Math.floor(i / width) * FIELD_SIDE + (i % width)],
    );
    return { width, height, values };
  }
}

// The part of the field that a class looks at: an ellipse that holds its target and shadow, at every second pixel.
import { cross, cumsum, max, range } from 'd3-array';
import type { Picture } from '../recogniser.ts';
import { emptyField, FIELD_REACH, FIELD_SIDE, placeOf, type Field } from './field.ts';

/** Pixels from the field's centre to the window's edges. It is as wide to the left as to the right. */
export interface Extent {
  across: number;
  above: number;
  below: number;
}

/** Centring is good to about this many pixels. The rest is found among these shifts, which come nearest first. */
const MAX_SHIFT = 3;
const STEPS = range(-MAX_SHIFT, MAX_SHIFT + 1);
export const WIDE_SHIFTS = cross(STEPS, STEPS, (x, y) => ({ x, y }))
  .filter(({ x, y }) => Math.hypot(x, y) < MAX_SHIFT + 0.5)
  .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));

/** The first of them, which are enough between chips that show nearly the same view. */
export const SHIFTS = WIDE_SHIFTS.filter(({ x, y }) => Math.hypot(x, y) < MAX_SHIFT - 0.5);

export const MAX_EXTENT = FIELD_REACH - MAX_SHIFT - 1;

/** Ground seldom leaves a value this far from zero in a field. */
export const TARGET_VALUE = 0.4;

/** Stray returns fill any line to this share of the fullest. */
const STRAY_SHARE = 0.15;

/** The share of the target's energy that may lie past each edge, before the margin is added. */
const SPILLED_SHARE = 0.02;

/** Makes up for the corners that an ellipse cuts, and lets a class see that another target is larger than its own. */
const MARGIN = 12;

/** The first and last line that the target fills, from the field's centre. */
function filledSpan(profile: Float64Array): [number, number] {
  const floor = STRAY_SHARE * max(profile)!;
  const sums = cumsum(profile, (energy) => Math.max(energy - floor, 0));
  const total = sums[FIELD_SIDE - 1];
  if (total === 0) return [-FIELD_REACH, FIELD_REACH];
  const reaching = (share: number): number => sums.findIndex((sum) => sum >= share * total) - FIELD_REACH;
  return [reaching(SPILLED_SHARE), reaching(1 - SPILLED_SHARE)];
}

/** The extent that holds the targets and shadows in these fields, and an `earlier` one. */
export function extentOf(fields: Field[], earlier?: Extent): Extent {
  const [byColumn, byRow] = [new Float64Array(FIELD_SIDE), new Float64Array(FIELD_SIDE)];
  for (const field of fields) {
    for (let row = 0, i = 0; row < FIELD_SIDE; row++) {
      for (let column = 0; column < FIELD_SIDE; column++, i++) {
        const excess = Math.abs(field[i]) - TARGET_VALUE;
        if (excess <= 0) continue;
        // With this cap, a faint shadow has as much say as a bright return.
        const energy = Math.min(excess, TARGET_VALUE) ** 2;
        byColumn[column] += energy;
        byRow[row] += energy;
      }
    }
  }
  const [[left, right], [top, bottom]] = [filledSpan(byColumn), filledSpan(byRow)];
  const reach = (pixels: number, least = MARGIN): number =>
    Math.min(Math.max(2 * Math.ceil((pixels + MARGIN) / 2), least), MAX_EXTENT);
  return {
    across: reach(Math.max(-left, right), earlier?.across),
    above: reach(-top, earlier?.above),
    below: reach(bottom, earlier?.below),
  };
}

export class Window {
  readonly extent: Extent;
  /** The samples' pixels, from the field's centre. */
  readonly points: { x: number; y: number }[];
  /** The samples' places in a field. */
  readonly places: Int32Array;
  /** For each sample, the one that takes its place when left and right are swapped. */
  readonly #opposites: Int32Array;

  /** `step` is the number of pixels between samples. */
  constructor(extent: Extent, step = 2) {
    const { across, above, below } = extent;
    const isInside = (x: number, y: number): boolean =>
      Math.hypot(x / (across + 1), (2 * y + above - below) / (above + below + 2)) < 1;
    const rows = range(-above, below + 1, step).map((y) =>
      range(-across, across + 1, step).flatMap((x) => (isInside(x, y) ? { x, y } : [])),
    );
    this.extent = extent;
    this.points = rows.flat();
    this.places = Int32Array.from(this.points, ({ x, y }) => placeOf(x, y));
    // Each row is symmetric about x = 0.
    this.#opposites = Int32Array.from(this.points, ({ x }, sample) => sample - (2 * x) / step);
  }

  get size(): number {
    return this.places.length;
  }

  /** Writes the samples of a field under one shift into `into` from `start` on, and returns their energy. */
  read(field: Field, shift: number, into: Float32Array, start = 0): number {
    const { places } = this;
    const offset = WIDE_SHIFTS[shift].y * FIELD_SIDE + WIDE_SHIFTS[shift].x;
    let energy = 0;
    for (let i = 0; i < places.length; i++) {
      const value = field[places[i] + offset];
      into[start + i] = value;
      energy += value * value;
    }
    return energy;
  }

  /** [rows, size] to [2 · rows, stride]: the rows, then their mirror images. */
  withMirrorImages(rows: Float32Array, stride = this.size): Float32Array {
    const [size, opposites, count] = [this.size, this.#opposites, rows.length / this.size];
    const both = new Float32Array(2 * count * stride);
    for (let row = 0; row < count; row++) {
      const samples = rows.subarray(row * size, (row + 1) * size);
      both.set(samples, row * stride);
      for (let i = 0, at = (count + row) * stride; i < size; i++, at++) both[at] = samples[opposites[i]];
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

// How many of a class's pixels make one pixel of a field, so that a large ship fits and a small boat shows detail.
import { median, quantile } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Frame } from '../frame.ts';
import { FIELD_REACH, fieldsOf, placeOf, type Field } from './field.ts';

const MIN_ZOOM = 1 / 2;

/** Zooming out must leave a chip this many pixels, or it would lose detail and bring little more into view. */
const MIN_ZOOMED_SIDE = 72;

/** Steps are large, so that classes of like size share a zoom, and with it each chip's field. */
const ZOOM_STEP = 2;

/** A target suits its field where its radius lies between these. They are more than a step apart. */
const MIN_RADIUS = 4;
const MAX_RADIUS = 17;

/** The radius holds this share of the energy of the returns that rise above this value, which ground seldom does. */
const HELD_SHARE = 0.6;
const RETURN_VALUE = 1;

/** So many chips show a class's size. The larger of them count, since a target seen end on looks small. */
const SAMPLE_CHIPS = 16;
const SIZE_QUANTILE = 0.75;

/** Undefined for a field with no returns. */
function radiusOf(field: Field): number | undefined {
  const byRadius = new Float64Array(2 * FIELD_REACH);
  let total = 0;
  for (let y = -FIELD_REACH; y < FIELD_REACH; y++) {
    for (let x = -FIELD_REACH; x < FIELD_REACH; x++) {
      const excess = field[placeOf(x, y)] - RETURN_VALUE;
      if (excess <= 0) continue;
      byRadius[Math.round(Math.hypot(x, y))] += excess ** 2;
      total += excess ** 2;
    }
  }
  let held = 0;
  return total > 0 ? byRadius.findIndex((mass) => (held += mass) >= HELD_SHARE * total) : undefined;
}

/** The frame, with the zoom that suits these chips. */
export function zoomed(frame: Frame, chips: Chip[]): Frame {
  const sample = chips.slice(0, SAMPLE_CHIPS);
  const radiusAt = (zoom: number): number =>
    quantile(fieldsOf(sample, { ...frame, zoom }), SIZE_QUANTILE, radiusOf) ?? MIN_RADIUS;
  const maxZoom = median(sample, ({ width, height }) => Math.max(width, height))! / MIN_ZOOMED_SIDE;
  let zoom = 1;
  while (zoom > MIN_ZOOM && radiusAt(zoom) < MIN_RADIUS) zoom /= ZOOM_STEP;
  while (zoom * ZOOM_STEP <= maxZoom && radiusAt(zoom) > MAX_RADIUS) zoom *= ZOOM_STEP;
  return { ...frame, zoom };
}

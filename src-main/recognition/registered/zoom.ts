// How many of a class's pixels make one pixel of a field, so that a large ship fits and a small boat shows detail.
import { max, median, quantile, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Frame } from '../../preprocess/frame.ts';
import { FIELD_REACH, fieldsOf, placeOf, type Field } from './field.ts';

/** Any less would enlarge speckle until it passed for a target. */
const SMALL_TARGET_ZOOM = 1 / 2;

/** Zooming out must leave a chip this many pixels, or it would lose detail and bring little more into view. */
const MIN_ZOOMED_SIDE = 72;

/** A target suits its field where its radius lies between these. */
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

const octavesIn = (side: number): number => Math.max(Math.floor(Math.log2(side / MIN_ZOOMED_SIDE)), 0);

/** The frame, with the zoom that suits these chips. It is a power of 2, so that classes of like size share one. */
export function zoomed(frame: Frame, chips: Chip[]): Frame {
  const sample = chips.slice(0, SAMPLE_CHIPS);
  const radiusAt = (zoom: number): number =>
    quantile(fieldsOf(sample, { ...frame, zoom }), SIZE_QUANTILE, radiusOf) ?? MIN_RADIUS;
  const side = median(sample, ({ width, height }) => Math.max(width, height))!;
  // The search goes from wide to narrow, since one bright part of a large target looks like a whole small one.
  let zoom = 2 ** octavesIn(side);
  while (zoom > 1 && radiusAt(zoom / 2) <= MAX_RADIUS) zoom /= 2;
  return { ...frame, zoom: zoom === 1 && radiusAt(1) < MIN_RADIUS ? SMALL_TARGET_ZOOM : zoom };
}

/**
 * The zooms at which chips are learned. A class that zooms out is learned one step finer too, so that it meets a similar
 * class from the other side of the step on equal terms. Negative examples must meet classes of every size.
 */
export function zoomsFor(frame: Frame, chips: Chip[], { isNegative = false } = {}): number[] {
  if (isNegative) {
    const side = max(chips, ({ width, height }) => Math.max(width, height))!;
    return range(octavesIn(side) + 1).map((octave) => 2 ** octave);
  }
  const { zoom } = zoomed(frame, chips);
  return zoom > 1 ? [zoom, zoom / 2] : [1];
}

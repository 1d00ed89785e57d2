// A field is the form in which chips are compared: a square about the target's centre in which returns are positive,
// shadow is negative and plain ground is near zero.
import { range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor } from '../../tensor/tensorflow.ts';
import { centreOf } from './centre.ts';
import { warpOf, type Frame } from '../../preprocess/frame.ts';
import { evenOut } from './ground.ts';
import { histogramOf, LEVEL_COUNT, levelsOf, RankCurve, type Levels } from './levels.ts';
import { scratch } from './scratch.ts';

/** [FIELD_SIDE, FIELD_SIDE], row by row. */
export type Field = Float32Array;

export const FIELD_SIDE = 96;
export const FIELD_REACH = FIELD_SIDE / 2;

/** The place in a field of the pixel that lies x to the right of the centre and y below it. */
export const placeOf = (x: number, y: number): number => (FIELD_REACH + y) * FIELD_SIDE + FIELD_REACH + x;

export const emptyField = (): Field => new Float32Array(FIELD_SIDE ** 2);

/** Pixels are ranked among those this near the target, so that the size of the chip does not matter. */
const RANKED_REACH = 36;

/** Ranks are mapped to this power of speckle intensity. At 0.5 every chip would have a Rayleigh histogram. */
const TONE_POWER = 0.7;
const tone = new RankCurve((rank) => (-Math.log(1 - rank)) ** TONE_POWER);

/** Smooths speckle, and lets windows sample every second pixel. */
const DETAIL_SIGMA = 1;

/** A pixel is kept where its neighbourhood departs from the mean by well over this many standard deviations. */
const GROUND_SIGMA = 3;
const GROUND_DEPARTURE = 0.35;

/** A shadow can be no darker than black, so it is given more weight beside the returns. */
const SHADOW_GAIN = 1.2;

/** Part of the broad shape, which all targets share, is taken off so that their detail counts for more. */
const BROAD_SIGMA = 6;
const BROAD_SHARE = 0.5;

/** Enough chips for fast products, and few enough to stay in the processor's cache. */
const BATCH_CHIPS = 32;

/** [FIELD_SIDE, FIELD_SIDE]: multiplying by it blurs along one axis. */
function blurMatrix(sigma: number): Float32Array {
  return emptyField().map((_, i) => {
    const distance = Math.abs((i % FIELD_SIDE) - Math.floor(i / FIELD_SIDE)) / sigma;
    return distance > 4 ? 0 : Math.exp(-(distance ** 2) / 2) / (sigma * Math.sqrt(2 * Math.PI));
  });
}
const BLURS = [DETAIL_SIGMA, GROUND_SIGMA, BROAD_SIGMA].map(blurMatrix);

/** Writes the tones about the target, at zero mean and unit variance. */
function writeTones(levels: Levels, into: Field): void {
  const { width, height, values } = levels;
  const centre = centreOf(levels);
  const counts = histogramOf(levels, centre.x, centre.y, RANKED_REACH);
  const table = tone.table(counts);
  let count = 0;
  let sum = 0;
  let squares = 0;
  for (let level = 0; level < LEVEL_COUNT; level++) {
    count += counts[level];
    sum += counts[level] * table[level];
    squares += counts[level] * table[level] ** 2;
  }
  const isBlank = counts.includes(count);
  if (isBlank) return;
  const mean = sum / count;
  const gain = 1 / Math.sqrt(squares / count - mean ** 2);
  for (let level = 0; level < LEVEL_COUNT; level++) table[level] = gain * (table[level] - mean);

  const left = centre.x - FIELD_REACH;
  const top = centre.y - FIELD_REACH;
  const right = Math.min(left + FIELD_SIDE, width);
  for (let y = Math.max(top, 0); y < Math.min(top + FIELD_SIDE, height); y++) {
    const row = (y - top) * FIELD_SIDE - left;
    for (let x = Math.max(left, 0); x < right; x++) into[row + x] = table[values[y * width + x]];
  }
}

const toneMemory = scratch(Float32Array);

/** Takes and gives [chips, FIELD_SIDE, FIELD_SIDE]. */
function suppressGround(tones: Float32Array): Float32Array {
  return withTensors(() => {
    const [detail, ground, broad] = BLURS.map((values) => {
      const matrix = tf.tensor2d(values, [FIELD_SIDE, FIELD_SIDE]);
      return (images: Tensor): Tensor =>
        matrix.matMul(images.reshape([-1, FIELD_SIDE]).matMul(matrix).reshape(images.shape));
    });
    const images = tf.tensor3d(tones, [tones.length / FIELD_SIDE ** 2, FIELD_SIDE, FIELD_SIDE]);
    const departure = ground(images).square();
    const kept = tf.leakyRelu(detail(images), SHADOW_GAIN).mul(departure.div(departure.add(GROUND_DEPARTURE ** 2)));
    return kept.sub(broad(kept).mul(BROAD_SHARE)).dataSync<'float32'>();
  });
}

/** The field's value between pixels, and 0 outside it. */
export function valueAt(field: Field, x: number, y: number): number {
  if (x < -FIELD_REACH || y < -FIELD_REACH || x >= FIELD_REACH - 1 || y >= FIELD_REACH - 1) return 0;
  const column = Math.floor(x);
  const row = Math.floor(y);
  const place = placeOf(column, row);
  const upper = field[place] + (x - column) * (field[place + 1] - field[place]);
  const lower = field[place + FIELD_SIDE] + (x - column) * (field[place + FIELD_SIDE + 1] - field[place + FIELD_SIDE]);
  return upper + (y - row) * (lower - upper);
}

function withShadowStretched(field: Field, stretch: number): Field {
  const stretched = field.slice();
  for (let y = -FIELD_REACH; y < 0; y++) {
    for (let x = -FIELD_REACH; x < FIELD_REACH; x++) {
      stretched[placeOf(x, y)] = Math.max(field[placeOf(x, y)], 0) + Math.min(valueAt(field, x, y / stretch), 0);
    }
  }
  return stretched;
}

/** Each chip's field in a class's geometry. A blank chip's is all zeros. `evened` evens out its ground first. */
export function fieldsOf(chips: Chip[], frame: Frame, { evened = false } = {}): Field[] {
  const fieldAt = (all: Float32Array, i: number): Field => all.subarray(i * FIELD_SIDE ** 2, (i + 1) * FIELD_SIDE ** 2);
  return range(0, chips.length, BATCH_CHIPS).flatMap((first) => {
    const batch = chips.slice(first, first + BATCH_CHIPS);
    const warps = batch.map((chip) => warpOf(chip.geometry, frame));
    const tones = toneMemory(batch.length * FIELD_SIDE ** 2).fill(0);
    batch.forEach((chip, i) => {
      const levels = levelsOf(chip, warps[i]);
      if (evened) evenOut(levels);
      writeTones(levels, fieldAt(tones, i));
    });
    const fields = suppressGround(tones);
    return warps.map(({ shadow }, i) =>
      shadow === 1 ? fieldAt(fields, i) : withShadowStretched(fieldAt(fields, i), shadow),
    );
  });
}

// A field is the form in which chips are compared: a square about the target's centre in which returns are positive,
// shadow is negative and plain ground is near zero.
import { range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { brightMassesOf, brightnessAt, centreOf, type Place } from '../../preprocess/centre.ts';
import { warpOf, type Frame, type Warp } from '../../preprocess/frame.ts';
import { boundsOf, maskOutside, warpedBox, wasOnNeighbour } from '../../preprocess/isolate.ts';
import { histogramOf, LEVEL_COUNT, levelsOf, RankCurve, type Levels } from '../../preprocess/levels.ts';
import { scratch } from '../../preprocess/scratch.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor } from '../../tensor/tensorflow.ts';

/** `returns` leaves out the shadow and the ground, so it is the same on grass as on an apron that shows no shadow. */
export type Layer = 'whole' | 'returns';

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
const wholeTone = new RankCurve((rank) => (-Math.log(1 - rank)) ** TONE_POWER);

/** The brightest returns come out about as high as in the whole field. */
const returnsTone = new RankCurve((rank) => 4 * brightnessAt(rank));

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
const BATCH_CHIPS = 16;

/** [FIELD_SIDE, FIELD_SIDE]: multiplying by it blurs along one axis. */
function blurMatrix(sigma: number, gain = 1): Float32Array {
  return emptyField().map((_, i) => {
    const distance = Math.abs((i % FIELD_SIDE) - Math.floor(i / FIELD_SIDE)) / sigma;
    return distance > 4 ? 0 : (gain * Math.exp(-(distance ** 2) / 2)) / (sigma * Math.sqrt(2 * Math.PI));
  });
}
const BLURS = [blurMatrix(DETAIL_SIGMA), blurMatrix(GROUND_SIGMA), blurMatrix(BROAD_SIGMA, Math.sqrt(BROAD_SHARE))].map(
  (values) => tf.keep(tf.tensor2d(values, [FIELD_SIDE, FIELD_SIDE])),
);

/** Brings a table of each level's tone to zero mean and unit variance, in place. */
function standardised(table: Float32Array, counts: Uint32Array): Float32Array {
  let count = 0;
  let sum = 0;
  let squares = 0;
  for (let level = 0; level < LEVEL_COUNT; level++) {
    count += counts[level];
    sum += counts[level] * table[level];
    squares += counts[level] * table[level] ** 2;
  }
  const mean = sum / count;
  const gain = 1 / Math.sqrt(squares / count - mean ** 2);
  for (let level = 0; level < LEVEL_COUNT; level++) table[level] = gain * (table[level] - mean);
  return table;
}

function writeTones(levels: Levels, centre: Place, layer: Layer, into: Field): void {
  const { width, height, values } = levels;
  const counts = histogramOf(levels, centre.x, centre.y, RANKED_REACH);
  const isBlank = counts.findIndex(Boolean) === counts.findLastIndex(Boolean);
  if (isBlank) return;
  const table = layer === 'whole' ? standardised(wholeTone.table(counts), counts) : returnsTone.table(counts);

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
function filtered(tones: Float32Array, layer: Layer): Float32Array {
  return withTensors(() => {
    const [detail, ground, broad] = BLURS.map((matrix) => {
      return (images: Tensor): Tensor =>
        matrix.matMul(images.reshape([-1, FIELD_SIDE]).matMul(matrix).reshape(images.shape));
    });
    const images = tf.tensor3d(tones, [tones.length / FIELD_SIDE ** 2, FIELD_SIDE, FIELD_SIDE]);
    let kept = detail(images);
    if (layer === 'whole') {
      const departure = ground(images).square();
      kept = tf.leakyRelu(kept, SHADOW_GAIN).mul(departure.div(departure.add(GROUND_DEPARTURE ** 2)));
    }
    return kept.sub(broad(kept)).dataSync<'float32'>();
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

/** Calls `draw` with the target's centre, once or twice. It may change the levels. */
type Framing = (levels: Levels, draw: (centre: Place) => void, chip: Chip, warp: Warp) => void;

function framedFields(chips: Chip[], frame: Frame, layer: Layer, framing: Framing): Field[][] {
  const fieldAt = (all: Float32Array, i: number): Field => all.subarray(i * FIELD_SIDE ** 2, (i + 1) * FIELD_SIDE ** 2);
  return range(0, chips.length, BATCH_CHIPS).flatMap((first) => {
    const batch = chips.slice(first, first + BATCH_CHIPS);
    const tones = toneMemory(2 * batch.length * FIELD_SIDE ** 2);
    let count = 0;
    const drawn = batch.map((chip) => {
      const warp = warpOf(chip.geometry, frame);
      const [levels, start] = [levelsOf(chip, warp), count];
      framing(levels, (centre) => writeTones(levels, centre, layer, fieldAt(tones, count++).fill(0)), chip, warp);
      return { slots: range(start, count), stretch: layer === 'whole' ? warp.shadow : 1 };
    });
    const fields = filtered(tones.subarray(0, count * FIELD_SIDE ** 2), layer);
    return drawn.map(({ slots, stretch }) =>
      slots.map((slot) =>
        stretch === 1 ? fieldAt(fields, slot) : withShadowStretched(fieldAt(fields, slot), stretch),
      ),
    );
  });
}

/** Each chip's field in a class's geometry. A blank chip's is all zeros. `adjust` may change its levels first. */
export function fieldsOf(chips: Chip[], frame: Frame, adjust?: (levels: Levels) => void): Field[] {
  return framedFields(chips, frame, 'whole', (levels, draw) => {
    adjust?.(levels);
    draw(centreOf(levels));
  }).flat();
}

/** Without a box, what seems a neighbour may be the target's other half, so only a match can tell which is right. */
export interface Looks {
  plain: Field;
  /** Where the chip seems to have neighbours. */
  masked?: Field;
  /** A neighbour is so bright that the plain field is centred on it. */
  isOutshone: boolean;
}

export function looksOf(chips: Chip[], frame: Frame, layer: Layer): Looks[] {
  const outshone = new Set<Chip>();
  return framedFields(chips, frame, layer, (levels, draw, chip, warp) => {
    const [masses, box] = [brightMassesOf(levels), warpedBox(chip, warp)];
    const centre = centreOf(levels, masses);
    draw(centre);
    const bounds = boundsOf(levels, masses, box);
    if (!bounds) return;
    maskOutside(levels, bounds);
    const remaining = brightMassesOf(levels);
    draw(centreOf(levels, remaining));
    if (wasOnNeighbour(centre, levels, remaining, box)) outshone.add(chip);
  }).map(([plain, masked], i) => ({ plain, masked, isOutshone: outshone.has(chips[i]) }));
}

// Ways to make a test chip harder, or to make a chip that holds no vehicle. All return amplitudes in a new chip.
import { blur2, median, range } from 'd3-array';
import { randomGamma } from 'd3-random';
import type { Remap } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../../imagery/chip.ts';
import { greyOf } from '../../imagery/display/remaps.ts';
import { amplitudeOf, type Samples } from '../../imagery/pixels.ts';
import { rescaledAndTransposed, type Image } from '../../preprocess/resample.ts';

export type Random = () => number;

/** A patch of this share of a chip's side, in a corner, lies clear of the target and its shadow. */
const CORNER_SHARE = 1 / 4;

/** After smoothing, the target is this much brighter than the ground, and its shadow this much darker. */
const TARGET_GAIN = 1.8;
const SHADOW_GAIN = 0.55;
const SMOOTHING_RADIUS = 1.5;

/** The amplitude in an MSTAR vehicle's shadow, over that of the grass about it. */
const DARK_GROUND_GAIN = 0.3;

/** A rougher field is so many times as bright, and its edge passes so many pixels from the chip's middle. */
const FIELD = { gains: [1.5, 3], distances: [10, 40] };

/** Chips take their speckle from one long run of samples, each from its own place, since drawing them is slow. */
const SPECKLE_SAMPLES = 2 ** 18;

/** A corner reflector's amplitude over the ground's, and the width of its response in pixels. */
const REFLECTOR_GAIN = 20;
const REFLECTOR_SIGMA = 1.2;

const amplitudes = (chip: Chip): Float32Array => amplitudeOf(chip, chip.geometry.scale);

function like(chip: Chip, values: Samples, width = chip.width, height = chip.height): Chip {
  return { width, height, values, geometry: { ...chip.geometry, scale: 'amplitude' } };
}

/** A square cut up to `reach` pixels off centre on each axis. What lies past the chip's edges is nodata. */
export function offCentre(chip: Chip, side: number, reach: number, random: Random): Chip {
  const [left, top] = [chip.width, chip.height].map(
    (length) => Math.floor((length - side) / 2) + Math.floor(random() * (2 * reach + 1)) - reach,
  );
  const source = amplitudes(chip);
  const values = new Float32Array(side * side).fill(NaN);
  for (let y = Math.max(top, 0); y < Math.min(top + side, chip.height); y++) {
    const row = source.subarray(y * chip.width, (y + 1) * chip.width).subarray(Math.max(left, 0), left + side);
    values.set(row, (y - top) * side + Math.max(-left, 0));
  }
  return like(chip, values, side, side);
}

/** Real ground with nothing on it: a mosaic of a chip's corners, each drawn and flipped at random. */
export function bareGround(chip: Chip, random: Random, width = chip.width, height = chip.height): Chip {
  const source = amplitudes(chip);
  const tile = Math.ceil(Math.min(chip.width, chip.height) * CORNER_SHARE);
  const values = new Float32Array(width * height);
  /** The source's coordinates along one axis of a tile. */
  const draw = (length: number): number[] => {
    const run = random() < 0.5 ? range(tile) : range(length - tile, length);
    return random() < 0.5 ? run : run.reverse();
  };
  for (let top = 0; top < height; top += tile) {
    for (let left = 0; left < width; left += tile) {
      const [columns, rows] = [draw(chip.width), draw(chip.height)];
      for (let y = top; y < Math.min(top + tile, height); y++) {
        for (let x = left; x < Math.min(left + tile, width); x++) {
          values[y * width + x] = source[rows[y - top] * chip.width + columns[x - left]];
        }
      }
    }
  }
  return like(chip, values, width, height);
}

/** A sample of the pixels is enough, and much faster. */
function groundLevel(values: Samples): number {
  return median(range(0, values.length, 13), (index) => values[index]) ?? 0;
}

function smoothed(data: Float32Array, { width, height }: Chip): Float32Array {
  blur2({ data, width, height }, SMOOTHING_RADIUS);
  return data;
}

/** 1 where the smoothed amplitude, in units of the ground's, passes a test. */
function maskOf(chip: Chip, values: Float32Array, passes: (brightness: number) => boolean): Float32Array {
  const level = groundLevel(values);
  const brightness = smoothed(
    values.map((value) => (Number.isNaN(value) ? level : value)),
    chip,
  );
  const passed = brightness.map((value) => Number(passes(value / level)));
  // Smoothing the mask too closes its holes and drops specks of ground.
  return smoothed(passed, chip).map((share) => Number(share >= 1 / 4));
}

const targetMask = (chip: Chip, values: Float32Array): Float32Array =>
  maskOf(chip, values, (brightness) => brightness > TARGET_GAIN || brightness < SHADOW_GAIN);

/** The chip's target and shadow on the donor's ground, which is brought to the same brightness. */
export function onOtherGround(chip: Chip, donor: Chip, random: Random): Chip {
  const values = amplitudes(chip);
  const ground = bareGround(donor, random, chip.width, chip.height).values;
  const gain = groundLevel(values) / (groundLevel(ground) || 1);
  const kept = targetMask(chip, values);
  for (let i = 0; i < values.length; i++) if (!kept[i]) values[i] = gain * ground[i];
  return like(chip, values);
}

/** The chip as a viewer would have saved it, with no word of the remap. */
export function remapped(chip: Chip, remap: Remap): Chip {
  return like(chip, greyOf(chip, chip.geometry.scale, remap));
}

/** `gain` times as bright, and clipped at the chip's former peak. */
export function overexposed(chip: Chip, gain: number): Chip {
  const values = amplitudes(chip);
  const peak = values.reduce((most, value) => (value > most ? value : most), 0);
  for (let i = 0; i < values.length; i++) values[i] = Math.min(gain * values[i], peak);
  return like(chip, values);
}

/** Multiplies chips' power by gamma noise of mean 1 and variance 1 / `looks`. */
export function speckler(looks: number, random: Random): (chip: Chip) => Chip {
  const power = randomGamma.source(random)(looks, 1 / looks);
  const noise = Float32Array.from({ length: SPECKLE_SAMPLES }, () => Math.sqrt(power()));
  return (chip) => {
    const start = Math.floor(random() * SPECKLE_SAMPLES);
    const values = amplitudes(chip);
    for (let i = 0; i < values.length; i++) values[i] *= noise[(start + i) % SPECKLE_SAMPLES];
    return like(chip, values);
  };
}

/** Bare ground with one bright point in its centre. */
export function loneReflector(chip: Chip, random: Random): Chip {
  const ground = bareGround(chip, random);
  const { values, width, height } = ground;
  const peak = REFLECTOR_GAIN * groundLevel(values);
  for (let i = 0; i < values.length; i++) {
    const distanceSquared = ((i % width) - width / 2) ** 2 + (Math.floor(i / width) - height / 2) ** 2;
    if (distanceSquared < 50) values[i] += peak * Math.exp(-distanceSquared / (2 * REFLECTOR_SIGMA ** 2));
  }
  return ground;
}

/** The chip with the donor's target and shadow parked `distance` pixels to one side. They pass behind its own. */
export function withNeighbour(chip: Chip, donor: Chip, distance: number, random: Random): Chip {
  const [values, others] = [amplitudes(chip), amplitudes(donor)];
  const [own, theirs] = [targetMask(chip, values), targetMask(donor, others)];
  const gain = groundLevel(values) / (groundLevel(others) || 1);
  const left = ((donor.width - chip.width) >> 1) + (random() < 0.5 ? distance : -distance);
  const top = (donor.height - chip.height) >> 1;
  for (let y = Math.max(-top, 0); y < Math.min(chip.height, donor.height - top); y++) {
    for (let x = Math.max(-left, 0); x < Math.min(chip.width, donor.width - left); x++) {
      const [to, from] = [y * chip.width + x, (y + top) * donor.width + x + left];
      if (theirs[from] && !own[to]) values[to] = gain * others[from];
    }
  }
  return like(chip, values);
}

/** The chip's returns on ground that is as dark as a shadow, as on an apron, so that no shadow shows. */
export function onDarkGround(chip: Chip, random: Random): Chip {
  const values = amplitudes(chip);
  const returns = maskOf(chip, values, (brightness) => brightness > TARGET_GAIN);
  const ground = bareGround(chip, random).values;
  for (let i = 0; i < values.length; i++) if (!returns[i]) values[i] = DARK_GROUND_GAIN * ground[i];
  return like(chip, values);
}

/** The chip with brighter ground past a straight edge, at any angle. The target's returns are left as they are. */
export function atFieldEdge(chip: Chip, random: Random): Chip {
  const { width, height } = chip;
  const values = amplitudes(chip);
  const returns = maskOf(chip, values, (brightness) => brightness > TARGET_GAIN);
  const [gain, distance] = [FIELD.gains, FIELD.distances].map(([least, most]) => least + random() * (most - least));
  const angle = 2 * Math.PI * random();
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (let i = 0; i < values.length; i++) {
    const along = ((i % width) - width / 2) * cos + (Math.floor(i / width) - height / 2) * sin;
    if (along > distance && !returns[i]) values[i] *= gain;
  }
  return like(chip, values);
}

/** The chip with `step` of its pixels to each new one, on both axes. Coarser pixels are averaged over their breadth. */
export function rescaled(chip: Chip, step: number): Chip {
  const along = (image: Image): Image =>
    rescaledAndTransposed(image, { step, length: Math.ceil(image.width / step), reach: Math.max(step, 1) });
  const { values, width, height } = along(along({ ...chip, values: amplitudes(chip) }));
  return like(chip, values, width, height);
}

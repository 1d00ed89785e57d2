// A description of a chip's texture and shape that needs no training, and that hardly changes as the target turns.
// It is for classes whose members all differ, which no stored view would match.
import { quantileSorted, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { warpOf, type Frame } from '../../preprocess/frame.ts';
import { warpedBox } from '../../preprocess/isolate.ts';
import { scratch } from '../../preprocess/scratch.ts';
import { warpedAmplitude } from '../../preprocess/upright.ts';
import { roundedCount } from '../../tensor/rounded-count.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor3D, type Tensor4D } from '../../tensor/tensorflow.ts';
import { ANGLES, QUANTILES, SCALES, WINDOW_SIGMAS } from './layout.ts';

/** [DESCRIPTOR_LENGTH]. Its optional features are NaN where the chip does not have them. */
export type Descriptor = Float32Array;

const SIDE = 96;

/** The middle, which even a small chip fills, gives the brightness, the quantiles and the thumbnail. */
const MIDDLE_SIDE = 64;

/** In a dark 8-bit chip the median may be 0. */
const LEAST_MEDIAN_OF_MEAN = 1 / 16;

/** Morlet wavelets: their Gaussian in pixels, and their frequency in radians a pixel. */
const WAVELET = { sigma: 1.4, frequency: 2 };

/** Few enough to stay in the processor's cache. */
const BATCH_CHIPS = 16;

/** [taps, taps, 1, 2 · ANGLES]: the real parts, then the imaginary. Each sums to zero. */
function morletBank(): number[][][][] {
  const { sigma, frequency } = WAVELET;
  const reach = Math.ceil(2 * sigma);
  const taps = range(-reach, reach + 1);
  const filters = [Math.cos, Math.sin].flatMap((wave) =>
    range(ANGLES).map((angle) => {
      const [cos, sin] = [Math.cos((Math.PI * angle) / ANGLES), Math.sin((Math.PI * angle) / ANGLES)];
      const points = taps.flatMap((y) => taps.map((x) => ({ along: x * cos + y * sin, across: y * cos - x * sin })));
      const envelope = points.map(({ along, across }) => Math.exp(-(along ** 2 + across ** 2 / 2) / (2 * sigma ** 2)));
      const total = envelope.reduce((a, b) => a + b);
      const waves = points.map(({ along }) => wave(frequency * along));
      const offset = waves.reduce((held, value, i) => held + value * envelope[i], 0) / total;
      return waves.map((value, i) => ((value - offset) * envelope[i]) / total);
    }),
  );
  return taps.map((_, y) => taps.map((_, x) => [filters.map((filter) => filter[y * taps.length + x])]));
}
const MORLET_BANK = tf.keep(tf.tensor4d(morletBank()));

/** [2 · ANGLES, ANGLES]: adds each angle's real and imaginary parts. */
const PAIRING = tf.keep(
  tf.tensor2d(range(2 * ANGLES).map((part) => range(ANGLES).map((angle) => +(part % ANGLES === angle)))),
);

/** For each scale past the first, [windows, pixels]: Gaussians about the middle. */
const WINDOWS = range(SCALES).map((scale) => {
  const side = SIDE >> scale;
  const place = (index: number): number => (index + 0.5) * 2 ** scale - SIDE / 2;
  return new Float32Array(WINDOW_SIGMAS.length * side * side).map((_, i) => {
    const squared = place(i % side) ** 2 + place(Math.floor(i / side) % side) ** 2;
    return Math.exp(-squared / (2 * WINDOW_SIGMAS[Math.floor(i / side ** 2)] ** 2));
  });
});

/** Every `step`th pixel of the middle of a square image that shows SIDE pixels of the chip. */
function middleOf(image: Float32Array, step = 1): Float32Array {
  const side = Math.sqrt(image.length);
  const count = (side * MIDDLE_SIDE) / SIDE / step;
  const corner = ((side - count * step) / 2) * (side + 1);
  const middle = new Float32Array(count * count);
  for (let y = 0; y < count; y++) {
    for (let x = 0; x < count; x++) middle[y * count + x] = image[corner + (y * side + x) * step];
  }
  return middle;
}

/** The amplitude of the ground, or 0 for a blank chip. */
function groundOf(amplitudes: Float32Array): number {
  const sample = middleOf(amplitudes, 2);
  let [count, total] = [0, 0];
  for (const value of sample) {
    if (!Number.isFinite(value)) continue;
    sample[count++] = value;
    total += Math.abs(value);
  }
  const median = sample.subarray(0, count).sort()[count >> 1];
  return Math.max(median, (LEAST_MEDIAN_OF_MEAN * total) / count) || 0;
}

const logOf = (value: number): number => Math.log(value + 1e-3);

/** Of one wavelet response's log at each angle: its mean, and its values along cross-range and along range. */
const byAxis = (logs: number[]): number[] => [logs.reduce((a, b) => a + b) / ANGLES, logs[0], logs[ANGLES / 2]];

/** The same for a target and its mirror image; then how strongly it prefers one direction, or two, whichever they are. */
function byAngle(logs: number[]): number[] {
  const folded = range(ANGLES / 2 + 1).map((angle) => (logs[angle] + logs[(ANGLES - angle) % ANGLES]) / 2);
  const harmonics = [1, 2].map((order) => {
    let [real, imaginary] = [0, 0];
    logs.forEach((value, angle) => {
      real += value * Math.cos((2 * Math.PI * order * angle) / ANGLES);
      imaginary += value * Math.sin((2 * Math.PI * order * angle) / ANGLES);
    });
    return Math.hypot(real, imaginary);
  });
  return [...folded, ...harmonics];
}

interface Transform {
  /** By scale, [chips, side, side]. */
  pyramid: Float32Array[];
  /** By scale, [chips, windows, ANGLES]: the mean modulus of the wavelet responses, and the mean of its square. */
  moduli: Float32Array[];
  powers: Float32Array[];
  /** By pair of scales, the same for the responses to those moduli. */
  secondOrder: Float32Array[];
}

/** Wavelet scattering (Bruna and Mallat, 2013). Both take [chips, SIDE, SIDE, 1]; `valid` is 0 at nodata. */
function scatteringOf(tones: Tensor4D, valid: Tensor4D): Transform {
  const count = tones.shape[0];
  const halvings = (image: Tensor4D, levels: number): Tensor4D[] =>
    levels === 1 ? [image] : [image, ...halvings(tf.avgPool(image, 2, 2, 'valid'), levels - 1)];
  const windows = halvings(valid, SCALES).map((mask, scale) => {
    if (scale === 0) return undefined;
    const weights = mask
      .reshape([count, 1, -1])
      .mul(tf.tensor(WINDOWS[scale], [1, WINDOW_SIGMAS.length, mask.size / count]));
    return weights.div<Tensor3D>(weights.sum(2, true).add(1e-9));
  });
  const pooled = (responses: Tensor, scale: number): Float32Array =>
    windows[scale]!.matMul(responses.reshape([count, -1, ANGLES])).dataSync<'float32'>();
  const powerOf = (image: Tensor4D, stride: number): Tensor =>
    image
      .conv2d(MORLET_BANK, stride, 'same')
      .square()
      .reshape([-1, 2 * ANGLES])
      .matMul(PAIRING);

  const pyramid = halvings(tones, SCALES);
  const transform: Transform = {
    pyramid: pyramid.map((image) => image.dataSync<'float32'>()),
    moduli: [],
    powers: [],
    secondOrder: [],
  };
  pyramid.forEach((image, scale) => {
    // The finer scales have pixels to spare, and coarser ones after them for a second order.
    const isFine = scale < SCALES / 2;
    const pooledScale = isFine ? scale + 1 : scale;
    const power = powerOf(image, isFine ? 2 : 1);
    const modulus = power.sqrt();
    transform.moduli.push(pooled(modulus, pooledScale));
    transform.powers.push(pooled(power, pooledScale));
    if (!isFine) return;
    const side = SIDE >> pooledScale;
    const envelope = modulus.matMul(tf.fill([ANGLES, 1], 1 / ANGLES)).reshape<Tensor4D>([count, side, side, 1]);
    halvings(envelope, SCALES - pooledScale).forEach((coarser, i) =>
      transform.secondOrder.push(pooled(powerOf(coarser, 1).sqrt(), pooledScale + i)),
    );
  });
  return transform;
}

function featuresOf({ pyramid, moduli, powers, secondOrder }: Transform, chip: number): number[] {
  const images = pyramid.map((all, scale) =>
    all.subarray(chip * (SIDE >> scale) ** 2, (chip + 1) * (SIDE >> scale) ** 2),
  );
  const logsIn = (pooled: Float32Array, window: number): number[] => {
    const start = (chip * WINDOW_SIGMAS.length + window) * ANGLES;
    return Array.from(pooled.subarray(start, start + ANGLES), logOf);
  };
  const quantiles = images.slice(0, -1).flatMap((image, scale) => {
    const sorted = middleOf(image, scale === 0 ? 2 : 1).sort();
    return QUANTILES.map((share) => quantileSorted(sorted as unknown as number[], share)!);
  });
  const textures = range(WINDOW_SIGMAS.length).flatMap((window) => [
    ...range(SCALES).flatMap((scale) => {
      const logs = logsIn(moduli[scale], window);
      const rootPowers = powers[scale].subarray((chip * WINDOW_SIGMAS.length + window) * ANGLES);
      const sparsities = logs.map((value, angle) => logOf(Math.sqrt(rootPowers[angle])) - value);
      return [...byAngle(logs), ...byAxis(sparsities)];
    }),
    ...secondOrder.flatMap((pooled) => byAxis(logsIn(pooled, window))),
  ]);
  const thumbnail = middleOf(images[SCALES - 1]);
  const side = Math.sqrt(thumbnail.length);
  const folded = range(side).flatMap((y) =>
    range(side / 2).map((x) => thumbnail[y * side + x] + thumbnail[(y + 1) * side - 1 - x]),
  );
  return [...quantiles, ...textures, ...folded];
}

function writeRatios(amplitudes: Float32Array, ground: number, ratios: Float32Array, valid: Float32Array): void {
  for (let pixel = 0; pixel < amplitudes.length; pixel++) {
    const ratio = Math.fround(amplitudes[pixel] / ground);
    valid[pixel] = +Number.isFinite(ratio);
    ratios[pixel] = valid[pixel] ? (1 + Math.max(ratio, 0)) / 2 : 1;
  }
}

const [ratioMemory, validMemory] = [scratch(Float32Array), scratch(Float32Array)];

/** Each chip's descriptor at a frame's spacing. */
export function descriptorsOf(chips: Chip[], frame: Frame): Descriptor[] {
  return range(0, chips.length, BATCH_CHIPS).flatMap((first) => {
    const batch = chips.slice(first, first + BATCH_CHIPS);
    const rows = roundedCount(batch.length);
    const [ratios, valid] = [ratioMemory(rows * SIDE ** 2).fill(1), validMemory(rows * SIDE ** 2)];
    const optional = batch.map((chip, i) => {
      const warp = warpOf(chip.geometry, frame);
      const amplitudes = warpedAmplitude(chip, warp, SIDE);
      const ground = groundOf(amplitudes);
      writeRatios(amplitudes, ground, ratios.subarray(i * SIDE ** 2), valid.subarray(i * SIDE ** 2));
      // An 8-bit chip has been stretched for display, so its level says nothing.
      const level = chip.values instanceof Uint8Array || ground === 0 ? NaN : Math.log(ground);
      const { width = NaN, height = NaN } = warpedBox(chip, warp) ?? {};
      return [level, Math.log1p(Math.max(width, height)), Math.log1p(Math.min(width, height))];
    });
    const shape: [number, number, number, number] = [rows, SIDE, SIDE, 1];
    const transform = withTensors(() => scatteringOf(tf.tensor4d(ratios, shape).log(), tf.tensor4d(valid, shape)));
    return optional.map((features, i) => Float32Array.from([...features, ...featuresOf(transform, i)]));
  });
}

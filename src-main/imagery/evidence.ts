// What an image's values show of their own meaning, where nothing says it. This is the only place that guesses so.
import { cross, median, sort, sum } from 'd3-array';
import type { Scale } from '../../src-preload/shared/terms.ts';
import type { Band, StoredImage } from './formats/stored-image.ts';
import type { Samples } from './pixels.ts';

/** The values are sampled in small patches, so that few blocks of a scene are decoded and each patch has one texture. */
const PATCH = { side: 24, positions: [0.1, 0.3, 0.5, 0.7, 0.9] };

/** Fewer values than this say nothing of their distribution. */
const MIN_VALUES = 256;

/** Anything lower is fill that the file does not declare, and anything higher is not in decibels. */
const DECIBELS = { least: -99, most: 150 };

/** Neither noise subtraction nor standardising takes this share of an image's values below this level. */
const CLEARLY_NEGATIVE = { level: -3, share: 0.05 };

/** One part of a complex image is negative half the time, and its mean is under this share of its typical size. */
const BALANCED_MEAN = 0.2;

/** The skewness of single-look speckle is 0.6 in amplitude, -0.1 in quarter power and -1.1 in its logarithm. */
const MAX_LOGARITHM_SKEWNESS = -0.4;

/** The standard deviation of single-look speckle. */
const SPECKLE_DB = ((20 / Math.LN10) * Math.PI) / Math.sqrt(24);

/** Values whose speckle is within this ratio of that are decibels as they stand. */
const DECIBEL_TOLERANCE = 1.4;

/** In a smaller image the target may reach every patch, and its texture would pass for the speckle of another scale. */
const MIN_SPECKLE_PIXELS = 200 ** 2;

/**
 * For any number of looks, speckle is symmetric in the cube root of power (Wilson and Hilferty), and so in amplitude to
 * the power 2/3. Under this exponent, between the two, power is skewed to the bright side and amplitude to the dark.
 */
const ROOT = 0.42;

/** The coefficient of variation of that root, a little under what speckle alone gives it. */
const VARIATION = { powerOfOneLook: 0.42, amplitudeOfOneLook: 0.21, powerOfNineLooks: 0.14 };

/** The texture of grass and fields skews the root of an amplitude by up to this much. */
const TEXTURE_SKEWNESS = 0.3;

/** Calibrated backscatter is below this. */
const MAX_BACKSCATTER = 1;

/** Decibels are `gain` × value + `offset`. */
export interface Stretch {
  gain: number;
  offset: number;
}

export interface ScaleEstimate {
  scale: Scale;
  /** For a logarithm in units of its own, as a picture holds. */
  stretch?: Stretch;
}

interface Moments {
  mean: number;
  deviation: number;
  skewness: number;
}

async function patchesOf(image: StoredImage, channel: number): Promise<Samples[]> {
  const [width, height] = [Math.min(PATCH.side, image.width), Math.min(PATCH.side, image.height)];
  const startsIn = (extent: number, side: number): number[] =>
    PATCH.positions.map((position) => Math.floor((extent - side) * position));
  const patches: Samples[] = [];
  for (const [y, x] of cross(new Set(startsIn(image.height, height)), new Set(startsIn(image.width, width))))
    patches.push((await image.read([channel], { x, y, width, height }, 1))[0]);
  return patches;
}

/** Zero is the usual fill. */
const measured = (patch: Samples): Samples => patch.filter((value) => value !== 0 && Number.isFinite(value));

const pooled = (patches: Samples[]): number[] => patches.flatMap((patch) => Array.from(measured(patch)));

const isBalanced = (values: number[]): boolean => Math.abs(sum(values)) <= BALANCED_MEAN * sum(values, Math.abs);

/** Of the finite values. There are none for a patch that is flat, or mostly nodata. */
function momentsOf(values: Samples): Moments[] {
  let [count, total, squares, cubes] = [0, 0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    count++;
    total += values[i];
  }
  const mean = total / count;
  for (let i = 0; i < values.length; i++) {
    const difference = values[i] - mean;
    if (!Number.isFinite(difference)) continue;
    squares += difference * difference;
    cubes += difference * difference * difference;
  }
  const deviation = Math.sqrt(squares / count);
  return count >= MIN_VALUES && deviation > 0 ? [{ mean, deviation, skewness: cubes / count / deviation ** 3 }] : [];
}

function areNegativeDecibels(patches: Samples[]): boolean {
  if (!patches.some((patch) => patch.some((value) => value < CLEARLY_NEGATIVE.level))) return false;
  const values = pooled(patches).filter((value) => value > DECIBELS.least);
  const negatives = sum(values, (value) => Number(value < CLEARLY_NEGATIVE.level));
  return (
    negatives > CLEARLY_NEGATIVE.share * values.length &&
    values.every((value) => value <= DECIBELS.most) &&
    !isBalanced(values)
  );
}

/** A logarithm has its speckle's long tail on the dark side, and the width of that speckle gives its unit. */
function asLogarithm(moments: Moments[]): ScaleEstimate | undefined {
  if ((median(moments, ({ skewness }) => skewness) ?? 0) > MAX_LOGARITHM_SKEWNESS) return undefined;
  const gain = SPECKLE_DB / median(moments, ({ deviation }) => deviation)!;
  const level = median(moments, ({ mean }) => mean)!;
  const isInDecibels = Math.max(gain, 1 / gain) < DECIBEL_TOLERANCE && level < DECIBELS.most;
  return { scale: 'db', stretch: isInDecibels ? undefined : { gain, offset: -gain * level } };
}

/** Textured amplitude can look just like multi-look power, so this says yes only where amplitude is unlikely. */
function arePowers(patches: Samples[], isOnMap = false): boolean {
  const variationOf = ({ mean, deviation }: Moments): number => deviation / mean;
  const roots = patches.flatMap((patch) => momentsOf(patch.map((value) => (value > 0 ? value ** ROOT : NaN))));
  // The smoother patches are the nearest to pure speckle.
  const smoothest = sort(roots, variationOf).slice(0, Math.ceil(roots.length / 2));
  if (smoothest.length < PATCH.positions.length) return false;
  const [variation, skewness] = [variationOf(smoothest[0]), median(smoothest, (root) => root.skewness)!];
  if (variation >= VARIATION.powerOfOneLook) return true;
  if (variation < VARIATION.powerOfNineLooks || median(roots, ({ mean }) => mean)! > MAX_BACKSCATTER) return false;
  // Calibrated values on a map are powers unless their maker chose otherwise.
  return variation < VARIATION.amplitudeOfOneLook ? skewness > 0 : isOnMap && skewness > TEXTURE_SKEWNESS;
}

/** The scale of a real band, where its values show it to be other than amplitude. */
export async function estimateScale(image: StoredImage, { channels }: Band): Promise<ScaleEstimate | undefined> {
  const showsSpeckle = image.width * image.height >= MIN_SPECKLE_PIXELS;
  if (!showsSpeckle && !image.signed) return undefined;
  const patches = await patchesOf(image, channels[0]);
  if (areNegativeDecibels(patches)) return { scale: 'db' };
  if (!showsSpeckle) return undefined;
  // Power spans too wide a range to be kept in whole numbers.
  const hasFractions = patches.some((patch) => patch.some((value) => value % 1 > 0));
  return (
    asLogarithm(patches.flatMap(momentsOf)) ??
    (hasFractions && arePowers(patches, image.isOnMap) ? { scale: 'power' } : undefined)
  );
}

/** Whether an image's two unnamed bands are the in-phase and quadrature parts of one. */
export async function holdsIq(image: StoredImage): Promise<boolean> {
  const { bands, signed } = image;
  const areUnnamed = bands.every(({ name, channels }) => channels.length === 1 && /^(band )?\d$/i.test(name));
  if (!signed || bands.length !== 2 || !areUnnamed) return false;
  for (const { channels } of bands) {
    const values = pooled(await patchesOf(image, channels[0]));
    if (values.length < MIN_VALUES || !isBalanced(values)) return false;
  }
  return true;
}

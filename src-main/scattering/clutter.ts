import { quickselect } from 'd3-array';
import type { Field } from './model.ts';

export interface Clutter {
  /** The mean power of a pixel of ground. */
  power: number;
  /** The power that ground alone seldom reaches anywhere in the chip. */
  ceiling: number;
  /** It lies under the target's sidelobes, as in a chip that was simulated without any. */
  isNegligible: boolean;
  /** The power of the brightest pixel over the ground's median. It is 0 in a blank chip. */
  contrast: number;
}

/** The chance that plain speckle reaches the ceiling somewhere in a chip. */
const FALSE_ALARM_RATE = 0.02;

/** No model fits a real scatterer to better than about −30 dB, and what it leaves is not another centre. */
const MISFIT_SHARE = 1e-3;

/** Where a stretch has cut off the target's peaks, the ceiling is held at this share of white. */
const CLIPPED_SHARE = 0.95;

/** That takes this many white pixels beyond three times what the ground would give, and no more than a target could cover. */
const CLIPPED_PIXELS = 5;
const MAX_TARGET_SHARE = 0.25;

/** Exact zeros are padding, unless they leave less than this share of the ground: then there is no clutter at all. */
const MIN_GROUND_SHARE = 0.05;

/** A heavier upper tail than this, which the lower one does not bear out, is a large target and not rough ground. */
const MAX_UPPER_EXPONENT = 1.3;

/** Enough pixels to know the level to 2%. */
const MAX_SAMPLES = 4096;

/** Measures the ground around the middle of a chip, by quantiles, which neither a target nor its shadow moves much. */
export function clutterOf({ rows, columns, real, imaginary }: Field): Clutter {
  const step = Math.ceil(Math.sqrt((0.75 * rows * columns) / MAX_SAMPLES));
  const powers: number[] = [];
  let peak = 0;
  let atPeak = 0;
  let samples = 0;
  for (let row = 0; row < rows; row++) {
    const besideMiddle = Math.abs(row + 0.5 - rows / 2) < rows / 4;
    for (let column = 0, i = row * columns; column < columns; column++, i++) {
      const power = real[i] * real[i] + imaginary[i] * imaginary[i];
      if (power > peak) [peak, atPeak] = [power, 0];
      if (power === peak) atPeak++;
      if (row % step > 0 || column % step > 0 || (besideMiddle && Math.abs(column + 0.5 - columns / 2) < columns / 4))
        continue;
      samples++;
      if (power > 0) powers.push(power);
    }
  }
  if (powers.length < MIN_GROUND_SHARE * samples) powers.length = 0;
  const quantile = (share: number): number => {
    const place = Math.floor(share * powers.length);
    return quickselect(powers, place)[place] ?? 0;
  };
  const median = quantile(0.5);

  // A Weibull law through the median and another quantile. Plain speckle has an exponent of 1, and rough ground more.
  const exponentBy = (share: number): number =>
    Math.log(quantile(share) / median) / Math.log(-Math.log2(1 - share)) || 1;
  const exponent = Math.max(Math.min(exponentBy(0.9), MAX_UPPER_EXPONENT), exponentBy(0.1), 1);
  // A fitted centre is free to move between pixels, fade and stretch, which gives speckle about a dozen tries a pixel.
  const tail = Math.log((12 * rows * columns) / FALSE_ALARM_RATE);
  const contrast = peak / median || 0;
  const whiteGround = rows * columns * 2 ** -(contrast ** (1 / exponent));
  const isClipped = atPeak >= CLIPPED_PIXELS + 3 * whiteGround && atPeak < MAX_TARGET_SHARE * rows * columns;
  const highest = Math.min(median * (tail / Math.LN2) ** exponent, isClipped ? CLIPPED_SHARE * peak : Infinity);
  const ceiling = Math.max(highest, MISFIT_SHARE * peak);
  const floor = (MISFIT_SHARE * peak) / tail / 10;
  return { power: Math.max(median / Math.LN2, floor), ceiling, isNegligible: median < floor, contrast };
}

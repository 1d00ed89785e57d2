// Whether imagery is like that on which a model was measured. Where it is not, the review's figures say little of it.
import { median, quantile } from 'd3-array';
import type { MeasuredOn } from '../../src-preload/shared/evaluation/measured-on.ts';
import { percent } from '../../src-preload/shared/words.ts';
import type { Chip } from '../imagery/chip.ts';
import { amplitudeOf } from '../imagery/pixels.ts';
import { shareOf } from './share.ts';

/** So many chips show what a set is like. */
export const FAMILIARITY_SAMPLE = 48;

/** A chip is judged by this many pixels each way about its middle. */
const SIDE = 64;

/** Pixels this far apart have speckle of their own. */
const FAR_PX = 4;

/** Imagery of one kind differs by this much in a trait from one site to the next. */
const MARGIN = 0.02;

/** New types come in all the time. Only this much more of "unknown" than in the test is remarked on. */
const MORE_UNKNOWN = 0.3;

/** Two traits of the ground that owe nothing to gain or to the target. */
export interface Traits {
  /** How alike neighbouring pixels are, from 0 to 1: the resolution against the spacing, and any smoothing. */
  grain: number;
  /** The quartile coefficient of dispersion: the looks, and any remap of the amplitudes. */
  speckle: number;
}

/** Undefined for a chip that is blank or tiny. */
export function traitsOf(chip: Chip): Traits | undefined {
  const amplitude = amplitudeOf(chip, chip.geometry.scale);
  const [width, height] = [Math.min(chip.width, SIDE), Math.min(chip.height, SIDE)];
  const corner = ((chip.height - height) >> 1) * chip.width + ((chip.width - width) >> 1);
  const middle = new Float32Array(width * height);
  for (let y = 0, from = corner; y < height; y++, from += chip.width)
    middle.set(amplitude.subarray(from, from + width), y * width);
  const sorted = middle.filter(Number.isFinite).sort();
  const [low, high] = [0.25, 0.75].map((share) => sorted[Math.floor(share * sorted.length)]);

  const ground = middle.map((value) => Math.min(value, high));
  const differenceAt = (lag: number): number => {
    let total = 0;
    for (let y = 0; y < height - FAR_PX; y++) {
      for (let i = y * width; i < (y + 1) * width - FAR_PX; i++)
        total += Math.abs(ground[i] - ground[i + lag]) + Math.abs(ground[i] - ground[i + lag * width]) || 0;
    }
    return total;
  };
  const traits = { grain: 1 - differenceAt(1) / differenceAt(FAR_PX), speckle: (high - low) / (high + low) };
  return Number.isFinite(traits.grain + traits.speckle) ? traits : undefined;
}

/** What the test chips with these traits were like, of which the model called this share unknown. */
export function measuredOnOf(traits: Traits[], unknownShare: number): MeasuredOn | undefined {
  if (traits.length === 0) return undefined;
  const rangeOf = (trait: keyof Traits): MeasuredOn['grain'] => ({
    low: quantile(traits, 0.05, (one) => one[trait])!,
    high: quantile(traits, 0.95, (one) => one[trait])!,
    chips: traits.length,
  });
  return { grain: rangeOf('grain'), speckle: rangeOf('speckle'), unknownShare };
}

const DIFFERENCES: Record<keyof Traits, [lower: string, higher: string]> = {
  grain: [
    'its speckle is finer, as from another sensor or spacing',
    'its speckle is coarser, as from another sensor or resampling',
  ],
  speckle: [
    'its ground is smoother, as after multilooking or a display remap',
    'its ground is harsher, as in power or a dark stretch',
  ],
};

/** A trait of one chip strays about this far from that of its kind. */
const CHIP_SPREAD = 0.06;

/**
 * Advice about imagery of which these are some chips' traits, or none if it is like the test chips. `answers` are given
 * for chips that each hold a target, and not for detections, many of which are rightly unknown.
 */
export function unfamiliarity(
  measuredOn: MeasuredOn | undefined,
  traits: Traits[],
  answers?: { unknown: number; total: number },
): string[] {
  if (!measuredOn || traits.length === 0) return [];
  const differences = (['grain', 'speckle'] as const).flatMap((trait) => {
    const { low, high, chips } = measuredOn[trait];
    const margin = MARGIN + CHIP_SPREAD / Math.sqrt(Math.min(chips, traits.length));
    const usual = median(traits, (one) => one[trait])!;
    return usual < low - margin ? DIFFERENCES[trait][0] : usual > high + margin ? DIFFERENCES[trait][1] : [];
  });
  if (differences.length > 0)
    return [
      `This imagery is unlike what the model was measured on: ${differences.join(', and ')}. The review's figures may not hold here.`,
    ];

  const unknown = answers && shareOf([{ count: answers.total, group: null }], () => answers.unknown);
  if (!unknown || unknown.low < measuredOn.unknownShare + MORE_UNKNOWN) return [];
  return [
    `The model calls ${percent(unknown.value, 0)} of these chips unknown, against ${percent(measuredOn.unknownShare, 0)} of its test chips. They are of new types, or unlike what it was measured on.`,
  ];
}

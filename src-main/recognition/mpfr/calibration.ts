// Turns how well each class fits a chip into an answer.
import { maxIndex, median, quantile } from 'd3-array';
import { decide, smallClassBias } from '../open-set.ts';
import type { Prediction } from '../recogniser.ts';
import { softmax } from '../softmax.ts';

/** What a class can expect of a new chip of its own. */
export interface Expectation {
  chipCount: number;
  /** The fit that nine in ten reach. */
  lowFit: number;
  /** For each class, how much worse it usually fits them. Near 0 for a twin. */
  leads: number[];
}

const SMALL_CLASS_CHIPS = 6;
const BIAS = { most: 0.35, halvingChips: SMALL_CLASS_CHIPS };

/** A class's prototypes fit each other better than they fit a new chip: twice as well where it has this many chips. */
const OPTIMISM_CHIPS = 24;
const LOW_QUANTILE = 0.1;

/** A member reaches about these shares of its class's low fit, and of its usual lead over the runner-up. */
const NEEDED_FIT_SHARE = 0.8;
const NEEDED_LEAD_SHARE = 0.4;

/** The warp cannot undo layover, so half as much is asked of a chip whose depression is this far from its class's. */
const HALVING_GAP_DEG = 8;

/** Bare ground seldom fits any class better than this. */
const MIN_NEEDED_FIT = 0.15;

/** The log odds that a unit of fit is worth between large, tight classes, and the low fit from which one is tight. */
const SHARPNESS = 30;
const TIGHT_FIT = 0.3;

/** From the fits [prototypes, classes] of a class's prototypes, each left out of its own. */
export function expectationOf(fits: number[][], classIndex: number, chipCount: number): Expectation {
  const share = chipCount / (chipCount + OPTIMISM_CHIPS);
  const usual = fits[0].map((_, index) => median(fits, (row) => row[index])!);
  return {
    chipCount,
    lowFit: share * quantile(fits, LOW_QUANTILE, (row) => row[classIndex])!,
    leads: usual.map((fit) => share * Math.max(usual[classIndex] - fit, 0)),
  };
}

/** How a chip fits each class. */
export interface ClassFits {
  fits: number[];
  chipCounts: number[];
  /** Between the chip's depression and the class's, or 0 where either is not known. */
  gapsDeg: number[];
  /** Of a trained classifier, which then chooses the class. */
  logits?: number[];
}

/** How far a class's fits can be taken at their word, from 0 to 1. */
function trustOf({ lowFit, chipCount }: Expectation): number {
  const tightness = Math.min((lowFit + MIN_NEEDED_FIT) / (TIGHT_FIT + MIN_NEEDED_FIT), 1);
  return tightness / (1 + SMALL_CLASS_CHIPS / chipCount);
}

export function predictionOf(
  { fits, chipCounts, gapsDeg, logits }: ClassFits,
  expected: (classIndex: number) => Expectation,
): Prediction {
  const scores = fits.map((fit, index) => fit + smallClassBias(chipCounts[index], BIAS));
  const asked = (best: number): number => 1 / (1 + gapsDeg[best] / HALVING_GAP_DEG);
  const prediction = decide(
    scores,
    {
      fitMargin: (best) =>
        fits[best] - Math.max(asked(best) * NEEDED_FIT_SHARE * expected(best).lowFit, MIN_NEEDED_FIT),
      neededLead: (best, rival) => asked(best) * NEEDED_LEAD_SHARE * expected(best).leads[rival],
      sharpness: (best, _, rival) => SHARPNESS * Math.min(trustOf(expected(best)), trustOf(expected(rival))),
    },
    maxIndex(logits ?? scores),
  );
  return logits ? { ...prediction, probabilities: Float32Array.from(softmax(logits)) } : prediction;
}

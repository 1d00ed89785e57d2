// Turns how well each class fits a chip into an answer.
import { sort, sum } from 'd3-array';
import type { Prediction } from '../recogniser.ts';
import { fitOf, type Match } from './atoms.ts';
import type { Expectation } from './expectation.ts';

/** What one class has to say about one chip. */
export interface Evidence {
  /** Comparable between classes. */
  score: number;
  /** For a class on the shortlist. */
  match?: Match;
}

/** What the verdict needs to know of a class. */
export interface Candidate extends Expectation {
  chipCount: number;
  /** Between the chip's depression and the class's, or 0 where either is not known. */
  depressionGapDeg: number;
}

/** How much lower than its own usual fit a class's prototypes are fitted by a rival. Near 0 for twin classes. */
export type Separation = (best: number, rival: number) => number;

/** A class with few chips lacks aspects, so it fits its own targets worse. This much is given back to it. */
const MOST_HANDICAP = 0.6;
const HALF_HANDICAP_CHIPS = 4;
export const handicapOf = (chipCount: number): number => MOST_HANDICAP / (1 + chipCount / HALF_HANDICAP_CHIPS);

/** The log odds that a unit of score is worth between large, even classes. */
const SHARPNESS = 20;

/** It is worth half as much where a class has this few chips, and less where its fits spread wider than this. */
const HALF_SHARPNESS_CHIPS = 3;
const EVEN_SPREAD = 0.4;

/** New chips come from other passes than the training chips did, and need reach only this share of the low fit. */
const NEEDED_FIT_SHARE = 0.88;

/** A true member leads the runner-up by well over this share of the two classes' separation. A stranger does not. */
const NEEDED_LEAD_SHARE = 0.5;
const MAX_SEPARATION = 1.6;

/** The fit counts for less than the lead, since noise and clutter lower it for every class alike. */
const FIT_WEIGHT = 0.5;

/** The warp cannot undo layover, so this much less is asked of a chip for each degree between the depressions. */
const ALLOWANCE_PER_DEG = 0.02;

/** Ground has far less energy than any target. A window counts as faint from this far, in logs, below the class's. */
const FAINT_GAP = 0.5;

function probabilitiesOf(evidence: Evidence[], candidates: Candidate[], best: number): Float32Array {
  const { usualFit, lowFit, chipCount } = candidates[best];
  const sharpness = SHARPNESS / Math.max((usualFit - lowFit) / EVEN_SPREAD, 1);
  const odds = evidence.map(({ score }, index) => {
    const doubt = 1 + HALF_SHARPNESS_CHIPS / Math.min(chipCount, candidates[index].chipCount);
    return Math.exp((sharpness * (score - evidence[best].score)) / doubt);
  });
  const total = sum(odds);
  return Float32Array.from(odds, (value) => value / total);
}

export function verdictOf(evidence: Evidence[], candidates: Candidate[], separation: Separation): Prediction {
  const listed = [...evidence.keys()].filter((index) => evidence[index].match);
  const [best, rival] = sort(listed, (index) => -evidence[index].score);
  const { explained, energy } = evidence[best].match!;
  const { lowFit, lowEnergy, depressionGapDeg } = candidates[best];

  let known = FIT_WEIGHT * (fitOf(explained) - NEEDED_FIT_SHARE * lowFit) + ALLOWANCE_PER_DEG * depressionGapDeg;
  if (listed.length > 1) {
    const neededLead = NEEDED_LEAD_SHARE * Math.min(Math.max(separation(best, rival), 0), MAX_SEPARATION);
    known += evidence[best].score - evidence[rival].score - neededLead;
  }
  const faintness = Math.max(lowEnergy - FAINT_GAP - Math.log1p(energy), 0);
  return { best, known: known - faintness, probabilities: probabilitiesOf(evidence, candidates, best) };
}

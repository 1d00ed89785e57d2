// Turns how well each class fits a chip into an answer.
import { greatest, sort, sum } from 'd3-array';
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import type { Prediction } from '../recogniser.ts';
import { softmax } from '../softmax.ts';
import { fitOf, type Match } from './atoms.ts';
import { logEnergyOf, type Expectation } from './expectation.ts';

/** What a verdict needs to know of a class. */
export interface Candidate {
  /** Its place in the model. */
  index: number;
  expected: Expectation;
  chipCount: number;
  depressionDeg?: number;
}

/** What one class has to say about one chip. */
export interface Evidence<Class extends Candidate = Candidate> {
  candidate: Class;
  /** Comparable between classes. */
  score: number;
  /** For a class on the shortlist. */
  match?: Match;
}

/** The answer of classes whose scores are comparable. */
export interface Verdict {
  best: number;
  known: number;
  /** Its claim on the chip, beside the verdicts of classes at other resolutions. */
  claim: number;
  /** For each of those classes, by its place in the model. */
  probabilities: [index: number, probability: number][];
}

/** A class with few chips lacks aspects, so it fits its own targets worse. This much is given back to it. */
const MOST_HANDICAP = 0.42;
const HALF_HANDICAP_CHIPS = 8;
export const handicapOf = (chipCount: number): number => MOST_HANDICAP / (1 + chipCount / HALF_HANDICAP_CHIPS);

/** The log odds that a unit of score is worth between large, even classes. */
const SHARPNESS = 22;

/** It is worth half as much where a class has this few chips, and less where its fits spread wider than this. */
const HALF_SHARPNESS_CHIPS = 3;
const EVEN_SPREAD = 0.4;

/** New chips come from other passes than the training chips did, and need reach only this share of the usual fit. */
const NEEDED_FIT_SHARE = 0.8;

/** A true member leads the runner-up by well over this share of the two classes' separation. A stranger does not. */
const NEEDED_LEAD_SHARE = 0.5;
const MAX_SEPARATION = 1.6;

/** The fit counts for less than the lead, since noise and clutter lower it for every class alike. */
const FIT_WEIGHT = 0.5;

/** The warp cannot undo layover, so this much less is asked of a chip for each degree between depressions. */
const ALLOWANCE_PER_DEG = 0.02;
const MAX_ALLOWANCE = 0.3;

/** Ground has far less energy than any target. A window counts as faint from this far, in logs, below the class's. */
const FAINT_GAP = 0.5;

/** A varied class expects little and accepts much, so a verdict's claim is weaker by what its fit lacks of this. */
const SOUND_FIT = 1;

/** The log odds that a unit of claim is worth. */
const CLAIM_SHARPNESS = 8;

function probabilitiesOf(evidence: Evidence[], best: Evidence): Verdict['probabilities'] {
  const { expected, chipCount } = best.candidate;
  const sharpness = SHARPNESS / Math.max((expected.usualFit - expected.lowFit) / EVEN_SPREAD, 1);
  const logits = evidence.map(({ candidate, score }) => {
    const doubt = 1 + HALF_SHARPNESS_CHIPS / Math.min(chipCount, candidate.chipCount);
    return (sharpness * (score - best.score)) / doubt;
  });
  return softmax(logits).map((probability, i) => [evidence[i].candidate.index, probability]);
}

export function verdictOf<Class extends Candidate>(
  evidence: Evidence<Class>[],
  geometry: Geometry,
  separation: (best: Class, rival: Class) => number,
): Verdict {
  const listed = evidence.filter(({ match }) => match);
  const [best, rival] = sort(listed, ({ score }) => -score);
  const { explained, energy } = best.match!;
  const { expected, depressionDeg } = best.candidate;

  const neededFit = Math.min(NEEDED_FIT_SHARE * expected.usualFit, expected.lowFit);
  let known = FIT_WEIGHT * (fitOf(explained) - neededFit);
  if (listed.length > 1) {
    const apart = Math.min(Math.max(separation(best.candidate, rival.candidate), 0), MAX_SEPARATION);
    known += best.score - rival.score - NEEDED_LEAD_SHARE * apart;
  }
  if (geometry.depressionDeg && depressionDeg) {
    known += Math.min(ALLOWANCE_PER_DEG * Math.abs(geometry.depressionDeg - depressionDeg), MAX_ALLOWANCE);
  }
  known -= Math.max(expected.lowEnergy - FAINT_GAP - logEnergyOf(energy), 0);
  const claim = known - Math.max(SOUND_FIT - fitOf(explained), 0);
  return { best: best.candidate.index, known, claim, probabilities: probabilitiesOf(evidence, best) };
}

/** The verdict with the strongest claim stands. */
export function predictionOf(verdicts: Verdict[]): Prediction {
  const { best, known } = greatest(verdicts, ({ claim }) => claim)!;
  const shares = softmax(verdicts.map(({ claim }) => CLAIM_SHARPNESS * claim));
  const probabilities = new Float32Array(sum(verdicts, (verdict) => verdict.probabilities.length));
  verdicts.forEach((verdict, i) => {
    for (const [index, probability] of verdict.probabilities) probabilities[index] = shares[i] * probability;
  });
  return { best, known, probabilities };
}

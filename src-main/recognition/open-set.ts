// From each class's score for a chip to an answer, which may be "unknown". Every method decides by this.
import { maxIndex } from 'd3-array';
import type { Prediction } from './recogniser.ts';
import { softmax } from './softmax.ts';

/** What a method asks of the best class. Classes are named by their places among the scores. */
export interface OpenSetRule {
  /** By how much the chip fits the class better than its members must. */
  fitMargin(best: number): number;
  /** The lead in score that a member has over this runner-up, and that a chip of an unknown class lacks. */
  neededLead(best: number, rival: number): number;
  /** The log odds that a unit of score is worth between the best class and another. */
  sharpness(best: number, other: number, rival: number): number;
  /** Both margins must hold. Otherwise they are added, and one can make up for the other. */
  needsBoth?: boolean;
}

/** `best` is for a method that chooses the class by other means than these scores. */
export function decide(scores: number[], rule: OpenSetRule, best = maxIndex(scores)): Prediction {
  const fitMargin = rule.fitMargin(best);
  if (scores.length === 1) return { best, known: fitMargin, probabilities: Float32Array.of(1) };

  const rival = maxIndex(scores.with(best, -Infinity));
  const leadMargin = scores[best] - scores[rival] - rule.neededLead(best, rival);
  const logits = scores.map((score, other) => rule.sharpness(best, other, rival) * (score - scores[best]));
  return {
    best,
    known: rule.needsBoth ? Math.min(fitMargin, leadMargin) : fitMargin + leadMargin,
    probabilities: Float32Array.from(softmax(logits)),
  };
}

/**
 * A class with few chips lacks aspects, so it fits its own targets worse. This much is given back to its score: `most`
 * with no chips, and half of that with `halvingChips`.
 */
export function smallClassBias(
  chipCount: number,
  { most, halvingChips }: Record<'most' | 'halvingChips', number>,
): number {
  return most / (1 + chipCount / halvingChips);
}

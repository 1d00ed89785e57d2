// Turns how well each class fits a chip into an answer.
import { sort, sum } from 'd3-array';
import type { Prediction } from '../recogniser.ts';
import { fitOf, type Match } from './atoms.ts';
import type { RegisteredPart } from './part.ts';

export interface Evidence {
  /** Comparable between classes. */
  score: number;
  /** For a class on the shortlist. */
  match?: Match;
}

/** A class with few chips lacks aspects, and fits its own chips worse by about this much at one chip. */
const HANDICAP = 0.6;
const HALF_HANDICAP_CHIPS = 4;

export const handicapOf = (chipCount: number): number => HANDICAP / (1 + chipCount / HALF_HANDICAP_CHIPS);

/** A class's odds grow by e to this power with each unit of score. */
const SHARPNESS = 20;

const FIT_SLACK = 0.35;

export function verdictOf(evidence: Evidence[], parts: RegisteredPart[]): Prediction {
  const [best, rival] = sort(evidence.keys(), (index) => (evidence[index].match ? -evidence[index].score : Infinity));
  const odds = evidence.map(({ score }) => Math.exp(SHARPNESS * (score - evidence[best].score)));
  const total = sum(odds);
  const typicality = fitOf(evidence[best].match!.explained) - parts[best].lowFit + FIT_SLACK;
  const lead = rival === undefined ? 0 : Math.min(evidence[best].score - evidence[rival].score, 0.5) - 0.3;
  return { best, known: 0.5 * typicality + lead, probabilities: Float32Array.from(odds, (value) => value / total) };
}

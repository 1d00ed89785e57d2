import { sum } from 'd3-array';

/** `count` chips of class `truth` fitted class `best` best, and `rejected` of them were called unknown all the same. */
export interface Tally {
  truth: number;
  best: number;
  count: number;
  rejected: number;
}

export interface Share {
  count: number;
  total: number;
  value: number;
  low: number;
  high: number;
}

export interface Confusion {
  /** counts[truth][answer], with a last column for "unknown". */
  counts: number[][];
  recall: (Share | null)[];
  precision: (Share | null)[];
  accuracy: Share | null;
  namedRightly: Share | null;
  unknownsRejected: Share | null;
}

const Z_95 = 1.959964;

/** With Wilson's 95% interval, which stays honest for few chips and near 100%. Null where nothing was measured. */
export function share(count: number, total: number): Share | null {
  if (total === 0) return null;
  const value = count / total;
  const pull = Z_95 ** 2 / total;
  const centre = (value + pull / 2) / (1 + pull);
  const radius = Math.sqrt(pull * value * (1 - value) + pull ** 2 / 4) / (1 + pull);
  return { count, total, value, low: Math.max(centre - radius, 0), high: Math.min(centre + radius, 1) };
}

/** `classes` gives the rows and columns, and must hold every class that a tally names. */
export function confusionOf(tallies: Tally[], classes: number[], learned: ReadonlySet<number>): Confusion {
  const place = Object.fromEntries(classes.map((id, index) => [id, index]));
  const counts = classes.map(() => new Array<number>(classes.length + 1).fill(0));
  for (const { truth, best, count, rejected } of tallies) {
    counts[place[truth]][place[best]] += count - rejected;
    counts[place[truth]][classes.length] += rejected;
  }
  const ofLearned = tallies.filter(({ truth }) => learned.has(truth));
  const ofOthers = tallies.filter(({ truth }) => !learned.has(truth));
  const right = ofLearned.filter(({ truth, best }) => truth === best);
  const total = (some: Tally[], field: 'count' | 'rejected' = 'count'): number => sum(some, (tally) => tally[field]);
  return {
    counts,
    recall: counts.map((row, i) => share(row[i], sum(row))),
    precision: counts.map((row, i) => share(row[i], sum(counts.map((other) => other[i])))),
    accuracy: share(total(right), total(ofLearned)),
    namedRightly: share(total(right) - total(right, 'rejected'), total(ofLearned)),
    unknownsRejected: share(total(ofOthers, 'rejected'), total(ofOthers)),
  };
}

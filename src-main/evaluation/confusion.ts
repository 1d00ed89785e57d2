import { group, sum } from 'd3-array';
import { shareOf, type Sample, type Share } from './share.ts';

/** `count` chips of class `truth` fitted class `best` best, and `rejected` of them were called unknown all the same. */
export interface Tally extends Sample {
  truth: number;
  best: number;
  rejected: number;
  /** So many of them were also scored as a class that is not learned, and so many of those were named. */
  standIns: number;
  standInsAccepted: number;
}

/** Of the chips of some learned classes. */
export interface Totals {
  accuracy: Share | null;
  namedRightly: Share | null;
  namedWrongly: Share | null;
}

export interface Confusion extends Totals {
  /** counts[truth][answer], with a last column for "unknown". */
  counts: number[][];
  recall: (Share | null)[];
  precision: (Share | null)[];
  unknownsRejected: Share | null;
}

/** With this many groups of classes that are truly unknown, stand-ins would only blur the figure. */
const ENOUGH_UNKNOWNS = 20;

const named = ({ count, rejected }: Tally): number => count - rejected;
const namedRightly = (tally: Tally): number => (tally.truth === tally.best ? named(tally) : 0);

export function totalsOf(tallies: Tally[], classes: ReadonlySet<number>): Totals {
  const own = tallies.filter(({ truth }) => classes.has(truth));
  return {
    accuracy: shareOf(own, ({ truth, best, count }) => (truth === best ? count : 0)),
    namedRightly: shareOf(own, namedRightly),
    namedWrongly: shareOf(own, (tally) => named(tally) - namedRightly(tally)),
  };
}

/** `classes` gives the rows and columns, and must hold every class that a tally names. */
export function confusionOf(tallies: Tally[], classes: number[], learned: ReadonlySet<number>): Confusion {
  const place = Object.fromEntries(classes.map((id, index) => [id, index]));
  const counts = classes.map(() => new Array<number>(classes.length + 1).fill(0));
  for (const tally of tallies) {
    counts[place[tally.truth]][place[tally.best]] += named(tally);
    counts[place[tally.truth]][classes.length] += tally.rejected;
  }
  const byTruth = group(tallies, ({ truth }) => truth);
  const byAnswer = group(
    tallies.map((tally) => ({ ...tally, count: named(tally), rejected: 0 })),
    ({ best }) => best,
  );
  return {
    counts,
    recall: classes.map((id) => shareOf(byTruth.get(id) ?? [], namedRightly)),
    precision: classes.map((id) => shareOf(byAnswer.get(id) ?? [], namedRightly)),
    ...totalsOf(tallies, learned),
    unknownsRejected: shareOf(
      tallies.filter(({ truth }) => !learned.has(truth)),
      ({ rejected }) => rejected,
    ),
  };
}

/** Whether these chips of classes that are not learned are enough to measure rejection on, with no stand-ins. */
export const areEnough = (unknowns: Sample[]): boolean => (shareOf(unknowns, () => 0)?.groups ?? 0) >= ENOUGH_UNKNOWNS;

/** How often an object of no learned class is named. `learned` holds the classes of every version that is compared. */
export function acceptanceOf(
  tallies: Tally[],
  learned: ReadonlySet<number>,
): { unknownsAccepted: Share | null; standIns: number } {
  const unknowns = tallies.filter(({ truth }) => !learned.has(truth)).map((one) => ({ ...one, accepted: named(one) }));
  const standIns = tallies
    .filter(({ truth }) => learned.has(truth))
    .map(({ group, standIns, standInsAccepted }) => ({ group, count: standIns, accepted: standInsAccepted }));
  const used = areEnough(unknowns) ? [] : standIns;
  return {
    unknownsAccepted: shareOf([...unknowns, ...used], ({ accepted }) => accepted),
    standIns: sum(used, ({ count }) => count),
  };
}

// Objects on flat ground, and which of one pass are those of another.
import { max, sort } from 'd3-array';
import { distance, plus } from '../../src-preload/shared/ground-grid.ts';
import type { Point } from '../../src-preload/shared/terms.ts';

export interface Spot {
  /** In metres east and north. */
  at: Point;
  lengthM: number;
  classId: number | null;
}

/** The bright side of a vehicle faces the radar, so its box moves by this much from one look to another. */
const LEAST_GATE_M = 2.5;
const LEAST_GATE_PX = 2;
const GATE_OF_LENGTH = 0.5;

/** The pairs that lie within `reachM` of each other, east to west and north to south. */
export function neighbours<One extends Spot>(before: One[], after: One[], reachM: number): [One, One][] {
  const eastwards = sort(after, ({ at }) => at[0]);
  const pairs: [One, One][] = [];
  let first = 0;
  for (const one of sort(before, ({ at }) => at[0])) {
    const [east, north] = one.at;
    while (first < eastwards.length && eastwards[first].at[0] < east - reachM) first++;
    for (let i = first; i < eastwards.length && eastwards[i].at[0] <= east + reachM; i++) {
      if (Math.abs(eastwards[i].at[1] - north) <= reachM) pairs.push([one, eastwards[i]]);
    }
  }
  return pairs;
}

/** The pairs that may be one object, nearest first, where the later pass lies `offset` from the earlier. */
export function nearPairs<One extends Spot>(before: One[], after: One[], offset: Point, pixelM: number): [One, One][] {
  const gateOf = (lengthM: number): number => Math.max(LEAST_GATE_M, LEAST_GATE_PX * pixelM, GATE_OF_LENGTH * lengthM);
  const apartM = ([one, other]: One[]): number => distance(plus(one.at, offset), other.at);
  const reachM = gateOf(max(before, ({ lengthM }) => lengthM) ?? 0) + Math.hypot(...offset);
  const near = neighbours(before, after, reachM).filter(
    (pair) => apartM(pair) <= gateOf(Math.min(pair[0].lengthM, pair[1].lengthM)),
  );
  return sort(near, apartM);
}

/** Each object is in one pair at most. */
export function matched<One extends Spot>(before: One[], after: One[], offset: Point, pixelM: number): [One, One][] {
  const taken = new Set<One>();
  return nearPairs(before, after, offset, pixelM).filter(
    ([one, other]) => !taken.has(one) && !taken.has(other) && taken.add(one).add(other),
  );
}

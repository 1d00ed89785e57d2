// Objects on flat ground, and which of one pass are those of another.
import { max } from 'd3-array';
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

/** The pairs that lie within `reachM` of each other on both axes, where the later pass lies `offset` from the earlier. */
export function neighbours<One extends Spot>(
  before: One[],
  after: One[],
  reachM: number,
  offset: Point = [0, 0],
): [One, One][] {
  const eastwards = (spots: One[]): One[] => spots.toSorted((one, other) => one.at[0] - other.at[0]);
  const others = eastwards(after);
  const pairs: [One, One][] = [];
  let first = 0;
  for (const one of eastwards(before)) {
    const east = one.at[0] + offset[0];
    const north = one.at[1] + offset[1];
    while (first < others.length && others[first].at[0] < east - reachM) first++;
    for (let i = first; i < others.length && others[i].at[0] <= east + reachM; i++) {
      if (Math.abs(others[i].at[1] - north) <= reachM) pairs.push([one, others[i]]);
    }
  }
  return pairs;
}

/** The pairs that may be one object, nearest first. */
export function nearPairs<One extends Spot>(before: One[], after: One[], offset: Point, pixelM: number): [One, One][] {
  const gateOf = (lengthM: number): number => Math.max(LEAST_GATE_M, LEAST_GATE_PX * pixelM, GATE_OF_LENGTH * lengthM);
  return neighbours(before, after, gateOf(max(before, ({ lengthM }) => lengthM) ?? 0), offset)
    .map((pair) => ({ pair, apartM: distance(plus(pair[0].at, offset), pair[1].at) }))
    .filter(({ pair, apartM }) => apartM <= gateOf(Math.min(pair[0].lengthM, pair[1].lengthM)))
    .sort((one, other) => one.apartM - other.apartM)
    .map(({ pair }) => pair);
}

/** Each object is in one pair at most. */
export function matched<One extends Spot>(before: One[], after: One[], offset: Point, pixelM: number): [One, One][] {
  const taken = new Set<One>();
  return nearPairs(before, after, offset, pixelM).filter(
    ([one, other]) => !taken.has(one) && !taken.has(other) && taken.add(one).add(other),
  );
}

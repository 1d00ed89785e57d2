// How far one pass lies from another. The ground, the targets and the stated positions each give a log-likelihood to
// every offset, and the best sum is taken. Rows of parked vehicles fit at several offsets, and the rest decides.
import { max, maxIndex, median, range, sum } from 'd3-array';
import { distance, plus } from '../../src-preload/shared/ground-grid.ts';
import type { Point, Registration } from '../../src-preload/shared/terms.ts';
import { matched, neighbours, type Spot } from './spots.ts';

/** Offsets are sought to this many cells each way, which is 30 m for vehicles in fine imagery. */
export const REACH_CELLS = 20;
export const OFFSETS_A_SIDE = 2 * REACH_CELLS + 1;

const LEAST_CELL = { m: 1.5, px: 1.5, ofLength: 0.2 };

/** Standard deviations, in cells: of a box about its object, and of one pass's stated position about another's. */
const BOX_DEVIATION = 0.7;
const POSITION_DEVIATION = 5.5;

/** Offsets are tried at half a cell. */
const STEPS_A_CELL = 2;
const SIDE = 2 * REACH_CELLS * STEPS_A_CELL + 1;

/** The log of how many offsets can be told apart, which is what a lone pair of objects is worth. */
const LOG_OFFSETS = Math.log((2 * REACH_CELLS) ** 2 / (2 * Math.PI * BOX_DEVIATION ** 2));
const LEAST_GAIN = 2;
const CLASS_GAIN = { same: 0.7, other: -2 };

/** The z-score of the correlation of ground that is worth matching, and the least that is trusted by itself. */
const GROUND_Z = { expected: 6, alone: 5.5 };
/** The ground's cells are not independent, so however well it matches, a few more objects can outweigh it. */
const MOST_GROUND_GAIN = 25;

/** An offset this far from the best is another answer. Within `gain` of it, it is as good. */
const RIVAL = { cells: 2.5, gain: 2, count: 3, shareOfScore: 0.7 };
/** The median of this many pairs is finer than the ground's cells. */
const PLENTY = 3;

export function cellOf(spots: Spot[], pixelM: number): number {
  const lengthM = median(spots, (spot) => spot.lengthM) ?? 0;
  return Math.max(LEAST_CELL.m, LEAST_CELL.px * pixelM, LEAST_CELL.ofLength * lengthM);
}

const cellsAt = (index: number, side = SIDE, steps = STEPS_A_CELL): Point => [
  (index % side) / steps - REACH_CELLS,
  Math.floor(index / side) / steps - REACH_CELLS,
];

const priorAt = (cells: Point): number =>
  2 * Math.log((2 * REACH_CELLS) / (Math.sqrt(2 * Math.PI) * POSITION_DEVIATION)) -
  (cells[0] ** 2 + cells[1] ** 2) / (2 * POSITION_DEVIATION ** 2);

const OFFSETS = range(SIDE * SIDE).map((index) => cellsAt(index));
const PRIORS = OFFSETS.map(priorAt);

/** Each pair of objects votes for the offset that would make them one, the less where each has many neighbours. */
function votesOf(pairs: Spot[][], cellM: number): Float64Array {
  const crowding = pairs.length / new Set(pairs.map(([one]) => one)).size;
  const usualGain = Math.max(LOG_OFFSETS - Math.log(crowding), LEAST_GAIN);
  const votes = new Float64Array(SIDE * SIDE);
  const variance = (BOX_DEVIATION * STEPS_A_CELL) ** 2;
  for (const [one, other] of pairs) {
    const areNamed = one.classId !== null && other.classId !== null;
    const gain = usualGain + (areNamed ? CLASS_GAIN[one.classId === other.classId ? 'same' : 'other'] : 0);
    const u = ((other.at[0] - one.at[0]) / cellM + REACH_CELLS) * STEPS_A_CELL;
    const v = ((other.at[1] - one.at[1]) / cellM + REACH_CELLS) * STEPS_A_CELL;
    const radius = Math.sqrt(2 * variance * gain);
    for (let y = Math.max(Math.ceil(v - radius), 0); y <= Math.min(v + radius, SIDE - 1); y++) {
      for (let x = Math.max(Math.ceil(u - radius), 0); x <= Math.min(u + radius, SIDE - 1); x++) {
        votes[y * SIDE + x] += Math.max(gain - ((x - u) ** 2 + (y - v) ** 2) / (2 * variance), 0);
      }
    }
  }
  return votes;
}

/** Half of all ground shows nothing to match. Tall objects lean towards the radar, so they may lie a cell from it. */
function groundGains(zScores: Float32Array): number[] {
  const { expected } = GROUND_Z;
  const gains = range(SIDE * SIDE).map((index) => {
    const [u, v] = cellsAt(index).map((cells) => cells + REACH_CELLS);
    let z = -Infinity;
    for (let y = Math.max(Math.ceil(v - 1), 0); y <= Math.min(v + 1, OFFSETS_A_SIDE - 1); y++) {
      for (let x = Math.max(Math.ceil(u - 1), 0); x <= Math.min(u + 1, OFFSETS_A_SIDE - 1); x++)
        z = Math.max(z, zScores[y * OFFSETS_A_SIDE + x]);
    }
    const logRatio = expected * z - expected ** 2 / 2;
    return Math.max(logRatio, 0) + Math.log((1 + Math.exp(-Math.abs(logRatio))) / 2);
  });
  const scale = MOST_GROUND_GAIN / Math.max(max(gains)!, MOST_GROUND_GAIN);
  return gains.map((gain) => scale * gain);
}

/** The log-likelihood that just these stayed, of those that could have, where any rate of staying is as likely. */
const stayingCost = (stayed: number, could: number): number =>
  -Math.log(could + 1) - sum(range(stayed), (index) => Math.log(Math.max(could - index, 1) / (index + 1)));

const middleStep = (pairs: Spot[][]): Point =>
  [0, 1].map((axis) => median(pairs, ([one, other]) => other.at[axis] - one.at[axis])!) as Point;

/** The best offsets that are apart from each other, best first. */
function peaksOf(scores: Float64Array): { cells: Point; score: number }[] {
  const left = scores.slice();
  return range(RIVAL.count + 1).map(() => {
    const best = maxIndex(left);
    const peak = { cells: cellsAt(best), score: left[best] };
    left.forEach((_, index) => distance(OFFSETS[index], peak.cells) <= RIVAL.cells && (left[index] = -Infinity));
    return peak;
  });
}

/**
 * `zScores` is the ground's correlation at each offset in whole cells, where the pixels were at hand. `rivals` are the
 * offsets that a few missed detections could have put ahead, as where rows are shifted by one place.
 */
export function register(
  before: Spot[],
  after: Spot[],
  pixelM: number,
  zScores?: Float32Array,
): Registration & { rivals: Point[] } {
  const cellM = cellOf([...before, ...after], pixelM);
  const near = neighbours(before, after, REACH_CELLS * cellM);
  const [votes, ground] = [votesOf(near, cellM), zScores && groundGains(zScores)];
  const [best, ...others] = peaksOf(votes.map((vote, index) => vote + (ground?.[index] ?? 0) + PRIORS[index]));
  const pairsAt = (cells: Point): Spot[][] => matched(before, after, plus([0, 0], cells, cellM), pixelM);

  const peak = zScores ? maxIndex(zScores) : 0;
  const groundCells = cellsAt(peak, OFFSETS_A_SIDE, 1);
  const byGround = (zScores?.[peak] ?? 0) >= GROUND_Z.alone && distance(groundCells, best.cells) <= RIVAL.cells;
  const pairs = pairsAt(best.cells);
  const could = Math.min(...[0, 1].map((side) => new Set(near.map((pair) => pair[side])).size));
  // Where nearly all has changed, a few objects fit at some offset by chance.
  const byTargets = pairs.length > 0 && best.score + stayingCost(pairs.length, could) > LOG_OFFSETS;
  if (!byGround && !byTargets) return { offset: [0, 0], by: 'nothing', doubtful: could > 0, rivals: [] };

  const isPlenty = byTargets && pairs.length >= PLENTY;
  const rivals = others
    .filter(({ score }) => !byGround && score >= RIVAL.shareOfScore * best.score)
    .map(({ cells }) => pairsAt(cells))
    .filter(({ length }) => length >= 2 * PLENTY);
  return {
    offset: byGround && !isPlenty ? plus([0, 0], groundCells, cellM) : middleStep(pairs),
    by: byGround ? (isPlenty ? 'both' : 'ground') : 'targets',
    doubtful: !byGround && (!isPlenty || pairs.length < could / 2 || best.score - others[0].score < RIVAL.gain),
    rivals: rivals.map(middleStep),
  };
}

// From the network's answers for cells to one detection for each target.
import { sort, sum } from 'd3-array';
import type { Box, Corners, Point } from '../../../src-preload/shared/terms.ts';
import { centreOf, holds, overlapOf } from '../../../src-preload/shared/boxes.ts';
import { boxAbout, rectangleOf } from '../ellipse.ts';
import { indexOfBoxes } from '../precision.ts';
import { OUTPUT, OUTPUT_COUNT, STRIDE_PX, USUAL_HALF_PX } from './layers.ts';

/** Below this score a cell says nothing. */
export const LEAST_SCORE = 0.02;

/** Boxes that overlap by more are of one target. It is high, since ships that lie side by side overlap too. */
const SAME_TARGET_OVERLAP = 0.6;

const MAX_LOG_SIZE = 4;

/** In the pixels of the view. */
export interface Found {
  box: Box;
  corners: Corners;
  score: number;
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export const cellCentre = (cell: number, columns: number): Point => [
  ((cell % columns) + 0.5) * STRIDE_PX,
  (Math.floor(cell / columns) + 0.5) * STRIDE_PX,
];

const halfSide = (output: number): number => USUAL_HALF_PX * Math.exp(Math.min(output, MAX_LOG_SIZE));

const centreFrom = (outputs: ArrayLike<number>, [x, y]: Point): Point => [
  x + STRIDE_PX * outputs[OUTPUT.x],
  y + STRIDE_PX * outputs[OUTPUT.y],
];

/** The box that the outputs of the cell at this place stand for. */
export const boxFrom = (outputs: ArrayLike<number>, place: Point): Box =>
  boxAbout(centreFrom(outputs, place), halfSide(outputs[OUTPUT.width]), halfSide(outputs[OUTPUT.height]));

interface Vote {
  place: Point;
  outputs: Float32Array;
  score: number;
  box: Box;
}

/** The mean of the cells that agree is closer than the best of them. */
function agreed(votes: Vote[], score: number): Found {
  const total = sum(votes, (vote) => vote.score ** 2);
  const meanOf = (value: (vote: Vote) => number): number => sum(votes, (vote) => vote.score ** 2 * value(vote)) / total;
  const box = [0, 1, 2, 3].map((edge) => meanOf((vote) => vote.box[edge])) as Box;
  const [major, minor, cos, sin] = [OUTPUT.major, OUTPUT.minor, OUTPUT.cos, OUTPUT.sin].map((output) =>
    meanOf(({ outputs }) => outputs[output]),
  );
  const axes = { major: halfSide(major), minor: halfSide(Math.min(minor, major)), angleRad: Math.atan2(sin, cos) / 2 };
  return { box, corners: rectangleOf(centreOf(box), axes), score };
}

/** Non-maximum suppression with box voting. It gives the targets whose best cell lies in `core`, best first. */
export function decode(outputs: Float32Array, columns: number, core: Box, minScore: number): Found[] {
  const leastLogit = Math.log(LEAST_SCORE / (1 - LEAST_SCORE));
  const cells: Vote[] = [];
  for (let at = 0; at < outputs.length; at += OUTPUT_COUNT) {
    if (!(outputs[at + OUTPUT.logit] >= leastLogit)) continue;
    const [place, own] = [cellCentre(at / OUTPUT_COUNT, columns), outputs.subarray(at, at + OUTPUT_COUNT)];
    cells.push({ place, outputs: own, score: sigmoid(own[OUTPUT.logit]), box: boxFrom(own, place) });
  }
  const votes = sort(cells, ({ score }) => -score);
  const [near, suppressed] = [indexOfBoxes(votes.map(({ box }) => box)), new Set<number>()];
  return votes.flatMap(({ place, box, score }, index) => {
    if (score < minScore || suppressed.has(index)) return [];
    const same = sort(near(box).filter((other) => overlapOf(box, votes[other].box) > SAME_TARGET_OVERLAP));
    for (const other of same) suppressed.add(other);
    const agreeing = same.map((other) => votes[other]);
    return holds(core, place) ? agreed(agreeing, score) : [];
  });
}

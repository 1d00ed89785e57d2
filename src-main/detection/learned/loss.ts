// The loss and its gradient. Few cells hold a target, so plain loops are quicker here than tensors.
import { min, sum } from 'd3-array';
import type { Box, Point } from '../../../src-preload/shared/terms.ts';
import { boxArea, generalisedOverlapOf, intersectionOf, overlapOf } from '../../../src-preload/shared/boxes.ts';
import { axesOf, distanceFrom, ellipseOf } from '../ellipse.ts';
import { MIN_OVERLAP } from '../precision.ts';
import { CROP_CELLS, ellipseIn, WHOLE_CROP, type Crop } from './crops.ts';
import { boxFrom, cellCentre, sigmoid } from './decode.ts';
import { OUTPUT, OUTPUT_COUNT, STRIDE_PX, USUAL_HALF_PX } from './layers.ts';
import { MIN_VISIBLE } from './patches.ts';

/** The cells within this share of a target's radius answer for it. That is a stride at least, so the smallest have some. */
const CENTRE_RADIUS = 0.6;

/** How fast a cell's say in the box falls off from the centre. */
const SHARPNESS = 1.5;

/** At 1, a target would weigh the same however many cells it has. */
const EVENNESS = 0.75;

/** Of each of the four outputs for a target's own axes, beside 1 for the score and for the box. */
const AXES_WEIGHT = 0.25;

/** For the box's gradient, by finite differences. */
const NUDGE = 1e-4;

const CELLS = CROP_CELLS ** 2;
const PLACES = Array.from({ length: CELLS }, (_, cell) => cellCentre(cell, CROP_CELLS));

interface Goal {
  box: Box;
  /** The outputs that are wanted, by their index. None for a target that the crop cuts. */
  axes: [number, number][];
  /** Its cells, each with its share in the box. */
  cells: Map<number, number>;
}

/** Gives each cell to the target whose centre it is nearest to, and marks the cells of targets that are barely in view. */
function goalsOf({ targets, known }: Crop): { goals: Goal[]; counts: boolean[] } {
  const [goals, counts] = [[] as Goal[], [...known]];
  const [owners, nearest] = [new Array<Goal | undefined>(CELLS), new Float64Array(CELLS).fill(CENTRE_RADIUS ** 2)];
  for (const target of targets) {
    const box = intersectionOf(target.box, WHOLE_CROP);
    const visible = boxArea(box) / boxArea(target.box);
    const ellipse = ellipseIn({ ...target, box });
    const widened = { ...ellipse, xx: ellipse.xx + STRIDE_PX ** 2, yy: ellipse.yy + STRIDE_PX ** 2 };
    const distances = PLACES.map(([x, y]) => distanceFrom(widened, x, y));
    if (visible <= MIN_VISIBLE) {
      distances.forEach((distance, cell) => (counts[cell] &&= distance >= 1));
      continue;
    }
    const { major, minor, angleRad } = axesOf(ellipseOf(target.corners));
    const elongation = (major ** 2 - minor ** 2) / (major ** 2 + minor ** 2);
    const axes: Goal['axes'] = [
      [OUTPUT.major, Math.log(Math.max(major, 1) / USUAL_HALF_PX)],
      [OUTPUT.minor, Math.log(Math.max(minor, 1) / USUAL_HALF_PX)],
      [OUTPUT.cos, elongation * Math.cos(2 * angleRad) || 0],
      [OUTPUT.sin, elongation * Math.sin(2 * angleRad) || 0],
    ];
    const [goal, least] = [{ box, axes: visible > 0.9 ? axes : [], cells: new Map() }, min(distances)!];
    goals.push(goal);
    distances.forEach((distance, cell) => {
      if (distance - least < nearest[cell]) [owners[cell], nearest[cell]] = [goal, distance - least];
    });
  }
  owners.forEach((goal, cell) => goal?.cells.set(cell, Math.exp((-SHARPNESS * nearest[cell]) / CENTRE_RADIUS ** 2)));
  return { goals, counts };
}

/** Quality focal loss (Li and others, 2020): the score learns to be the overlap that the cell's box will have. */
function scoreLoss(outputs: Float32Array, at: number, wanted: number, weight: number, gradient: Float32Array): number {
  const logit = outputs[at + OUTPUT.logit];
  const score = sigmoid(logit);
  const [error, entropy] = [
    score - wanted,
    Math.max(logit, 0) - logit * wanted + Math.log1p(Math.exp(-Math.abs(logit))),
  ];
  gradient[at + OUTPUT.logit] = weight * (error ** 3 + 2 * entropy * error * score * (1 - score));
  return weight * entropy * error ** 2;
}

/** One less the generalised overlap of the box, and the absolute errors of the axes. */
function shapeLoss(outputs: number[], place: Point, goal: Goal, weight: number, gradient: Float32Array): number {
  const boxLossOf = (nudged: number[]): number => 1 - generalisedOverlapOf(boxFrom(nudged, place), goal.box);
  let loss = boxLossOf(outputs);
  for (const index of [OUTPUT.x, OUTPUT.y, OUTPUT.width, OUTPUT.height])
    gradient[index] = (weight * (boxLossOf(outputs.with(index, outputs[index] + NUDGE)) - loss)) / NUDGE;
  for (const [index, wanted] of goal.axes) {
    loss += AXES_WEIGHT * Math.abs(outputs[index] - wanted);
    gradient[index] = weight * AXES_WEIGHT * Math.sign(outputs[index] - wanted);
  }
  return weight * loss;
}

export interface BatchLoss {
  loss: number;
  /** In the shape of the outputs. */
  gradient: Float32Array;
  /** For each crop: the loss of its scores, for each target in it. */
  scoreLosses: number[];
  /** How many targets are in view, and for how many of them the cell with the best score has the right box. */
  targets: number;
  boxed: number;
}

/** `outputs` is [crops, cells, OUTPUT_COUNT]. */
export function lossOf(outputs: Float32Array, crops: Crop[]): BatchLoss {
  const gradient = new Float32Array(outputs.length);
  let [loss, totalWeight, targets, boxed] = [0, 0, 0, 0];
  const scoreLosses = crops.map((crop, index) => {
    const { goals, counts } = goalsOf(crop);
    let [ofScores, cropWeight] = [0, 0];
    for (const goal of goals) {
      const weight = sum(goal.cells.values()) ** -EVENNESS;
      let best = { logit: -Infinity, overlap: 0 };
      for (const [cell, share] of goal.cells) {
        const at = (index * CELLS + cell) * OUTPUT_COUNT;
        const own = Array.from(outputs.subarray(at, at + OUTPUT_COUNT));
        const overlap = overlapOf(boxFrom(own, PLACES[cell]), goal.box);
        ofScores += scoreLoss(outputs, at, overlap, weight, gradient);
        loss += shapeLoss(own, PLACES[cell], goal, weight * share, gradient.subarray(at));
        cropWeight += weight * share;
        counts[cell] = false;
        if (own[OUTPUT.logit] > best.logit) best = { logit: own[OUTPUT.logit], overlap };
      }
      targets++;
      if (best.overlap >= MIN_OVERLAP) boxed++;
    }
    for (let cell = 0; cell < CELLS; cell++)
      if (counts[cell]) ofScores += scoreLoss(outputs, (index * CELLS + cell) * OUTPUT_COUNT, 0, 1, gradient);
    loss += ofScores;
    totalWeight += cropWeight;
    return ofScores / Math.max(cropWeight, 1);
  });
  const scale = 1 / Math.max(totalWeight, 4);
  for (let i = 0; i < gradient.length; i++) gradient[i] *= scale;
  return { loss: loss * scale, gradient, scoreLosses, targets, boxed };
}

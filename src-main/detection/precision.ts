// How well detections match the targets that are known to be there.
import { greatest, sort } from 'd3-array';
import Flatbush from 'flatbush';
import type { Box } from '../../src-preload/shared/terms.ts';
import { overlapOf } from '../../src-preload/shared/boxes.ts';

/** A detection finds a target if their boxes overlap by this much, as in PASCAL VOC. */
export const MIN_OVERLAP = 0.5;

/** A detection, with the index of the target that it finds. One without is a false alarm. */
export interface Match {
  score: number;
  target: number | null;
}

/** What a threshold of this score gives. */
export interface OperatingPoint {
  score: number;
  precision: number;
  recall: number;
}

/** Looks up the indices of the boxes that touch a box. */
export function indexOfBoxes(boxes: Box[]): (box: Box) => number[] {
  if (boxes.length === 0) return () => [];
  const index = new Flatbush(boxes.length);
  for (const box of boxes) index.add(...box);
  index.finish();
  return (box) => index.search(...box);
}

/** Highest score first, each detection takes the free target that it overlaps most. */
export function matched<Found extends { box: Box; score: number }>(found: Found[], targets: Box[]): (Found & Match)[] {
  const [near, taken] = [indexOfBoxes(targets), new Set<number>()];
  return sort(found, ({ score }) => -score).map((one) => {
    const overlap = (index: number): number => (taken.has(index) ? 0 : overlapOf(one.box, targets[index]));
    const best = greatest(near(one.box), overlap);
    const target = best !== undefined && overlap(best) >= MIN_OVERLAP ? best : null;
    if (target !== null) taken.add(target);
    return { ...one, target };
  });
}

/** Precision against recall as the threshold falls. Detections of one score pass together. */
export function precisionCurve(matches: Match[], targetCount: number): OperatingPoint[] {
  let found = 0;
  return sort(matches, ({ score }) => -score).flatMap(({ score, target }, index, sorted) => {
    if (target !== null) found++;
    if (sorted.at(index + 1)?.score === score) return [];
    return { score, precision: found / (index + 1), recall: found / Math.max(targetCount, 1) };
  });
}

/** The area under the curve, in which each recall has the best precision that is to be had at it or beyond. */
export function averagePrecision(curve: OperatingPoint[]): number {
  let [area, best] = [0, 0];
  for (let index = curve.length - 1; index >= 0; index--) {
    best = Math.max(best, curve[index].precision);
    area += best * (curve[index].recall - (index > 0 ? curve[index - 1].recall : 0));
  }
  return area;
}

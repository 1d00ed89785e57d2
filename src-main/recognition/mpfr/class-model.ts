import { randomNormal } from 'd3-random';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { ClassModel } from '../recogniser.ts';
import type { Frame } from '../../preprocess/frame.ts';

export interface MpfrClass extends ClassModel {
  frame: Frame;
  chipCount: number;
  /** [prototypes, features]. */
  prototypes: Float32Array;
  /** [prototypes]: how many features each is the mean of. */
  counts: number[];
  /** For the `replay` classifier. [prototypes]: σ of equation 14. */
  spreads?: number[];
  /** For `nearest`. [rank, features]: its square, FᵀF, is the scatter of the features about their prototypes. */
  scatter?: Float32Array;
}

const widthOf = ({ prototypes, counts }: MpfrClass): number => prototypes.length / counts.length;

/** One of a model's arrays as [rows, features]. */
export const rowsOf = (model: MpfrClass, values: Float32Array): Tensor2D =>
  tf.tensor2d(values, [values.length / widthOf(model), widthOf(model)]);

/** For each feature that the class had, the place of its prototype. */
export const sourcesOf = ({ counts }: MpfrClass): number[] =>
  counts.flatMap((count, prototype) => Array<number>(count).fill(prototype));

/** Equations 15 and 16: as many features as the class had, [features, width], drawn about its prototypes. */
export function replayed(model: MpfrClass, random: () => number): Tensor2D {
  const normal = randomNormal.source(random)();
  const width = widthOf(model);
  const sources = sourcesOf(model);
  const values = new Float32Array(sources.length * width);
  sources.forEach((prototype, row) => {
    const spread = model.spreads![prototype];
    for (let i = 0; i < width; i++)
      values[row * width + i] = model.prototypes[prototype * width + i] + spread * normal();
  });
  return rowsOf(model, values);
}

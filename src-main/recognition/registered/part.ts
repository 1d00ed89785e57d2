import { sum } from 'd3-array';
import type { Frame } from '../../preprocess/frame.ts';
import type { ClassModel } from '../recogniser.ts';
import type { Expectation } from './expectation.ts';
import type { Extent } from './window.ts';

export interface Views {
  extent: Extent;
  /** [prototypes]: how many chips each prototype is the mean of. */
  chipCounts: Float32Array;
  /** [turns, prototypes, window samples], each of unit length. The first turn is the prototypes as they were seen. */
  atoms: Float32Array;
}

export interface RegisteredPart extends ClassModel, Views {
  frame: Frame;
  expected: Expectation;
}

export const chipCountOf = ({ chipCounts }: Views): number => sum(chipCounts);

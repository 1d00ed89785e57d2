import type { ClassPart } from '../recogniser.ts';
import type { Frame } from './frame.ts';
import type { Extent } from './window.ts';

export interface RegisteredPart extends ClassPart {
  frame: Frame;
  extent: Extent;
  /** [prototypes]: how many chips each prototype is the mean of. */
  chipCounts: Float32Array;
  /** [turns, prototypes, window samples], each of unit length. The first turn is the prototypes as they were seen. */
  atoms: Float32Array;
  /** The fit that nearly every new chip of the class reaches. */
  lowFit: number;
  /** The log of the window energy that nearly every new chip of the class reaches. */
  lowEnergy: number;
}

import { sum } from 'd3-array';
import type { Frame } from '../../preprocess/frame.ts';
import type { Exemplars } from '../descriptor/exemplars.ts';
import type { ClassModel } from '../recogniser.ts';
import type { Extent } from './window.ts';

export interface Views {
  extent: Extent;
  /** [prototypes]: how many chips each prototype is the mean of. */
  chipCounts: Float32Array;
  /** [turns, prototypes, window samples], each of unit length. The first turn is the prototypes as they were seen. */
  atoms: Float32Array;
}

/** What views can expect of a target of their class that they have not seen. */
export interface Calibration {
  /** The fit that half of the chips reach. */
  usualFit: number;
  /** The fit that nine chips in ten reach. */
  lowFit: number;
}

/** Views alone say what is unknown for a class whose held-out groups nearly all reach this fit. */
export const RIGID_FIT = 1.5;

/** New chips come from other passes than the training chips did, and need reach only this share of the usual fit. */
export const NEEDED_FIT_SHARE = 0.8;

export interface CalibratedViews extends Views {
  expected: Calibration;
}

/** A class as it appears in one geometry, at one zoom. One from revision 1 has only its whole views. */
export interface Appearance {
  frame: Frame;
  /** How many objects or looks it was learned from. Look-alike chips count once. */
  groupCount: number;
  whole: CalibratedViews;
  returns?: CalibratedViews;
  exemplars?: Exemplars;
}

export interface RegisteredClass extends ClassModel {
  appearances: Appearance[];
}

export interface Revision1Class extends ClassModel, CalibratedViews {
  frame: Frame;
  /** With the log of the window's energy that nine chips in ten reach. */
  expected: Calibration & { lowEnergy: number };
}

export type StoredClass = RegisteredClass | Revision1Class;

export function appearancesOf(learned: StoredClass): Appearance[] {
  if ('appearances' in learned) return learned.appearances;
  const { frame, ...whole } = learned;
  return [{ frame, groupCount: chipCountOf(whole), whole }];
}

export const chipCountOf = ({ chipCounts }: Views): number => sum(chipCounts);

/** With fewer chips than this, a class lacks too many aspects to be taken at its word. */
export const ESTABLISHED_CHIPS = 30;

/** The share of those that it lacks. Further looks at one object count by their square root. */
export const shortfallOf = ({ groupCount, whole }: Appearance): number =>
  Math.max(1 - Math.sqrt(groupCount * chipCountOf(whole)) / ESTABLISHED_CHIPS, 0);

export const isProvisional = (appearance: Appearance): boolean => shortfallOf(appearance) > 0;

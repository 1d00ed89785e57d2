// Values that the interface needs at run time. They stand apart from the schemas so that a page loads no validator.
import type { Geometry } from './terms.ts';

export const PROJECT_EXTENSION = 'trihedral';
export const MODEL_EXTENSION = 'trimodel';

/** Spacing and depression have no default: a chip without them is taken to match each class. */
export const ASSUMED_GEOMETRY = {
  scale: 'amplitude',
  rangeDirection: 'up',
  plane: 'slant',
} as const satisfies Geometry;

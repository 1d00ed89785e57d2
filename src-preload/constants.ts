// Values that the interface needs at run time. They stand apart from the schemas so that a page loads no validator.
import type { Geometry } from './terms.ts';

export const PROJECT_EXTENSION = 'trihedral';
export const MODEL_EXTENSION = 'trimodel';

/** The title of the job that finds and names the targets in a scene. */
export const DETECTION_JOB = 'Detecting';

/** Spacing and depression have no default: a chip without them is taken to match each class. */
export const ASSUMED_GEOMETRY = {
  scale: 'amplitude',
  rangeDirection: 'up',
  plane: 'slant',
} as const satisfies Geometry;

/** The most scatterers in one fit: enough for a ship, or a few dozen vehicles. */
export const MAX_SCATTERERS = 1000;

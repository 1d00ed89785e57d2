// Values that the interface needs at run time. They stand apart from the schemas so that a page loads no validator.

export const PROJECT_EXTENSION = 'trihedral';
export const MODEL_EXTENSION = 'trimodel';

/** The title of the job that finds and names the targets in a scene. */
export const DETECTION_JOB = 'Detecting';

/** The title of the job in which the live model answers for the chips that it has not seen. */
export const SCORING_JOB = 'Scoring chips';

/** The title of the job that trains and measures a candidate. */
export const UPDATE_JOB = 'Update';

/** The names of the interface's `--class-N` colours. */
export const CLASS_COLOURS = [
  'sky',
  'orange',
  'green',
  'pink',
  'yellow',
  'blue',
  'vermilion',
  'mint',
  'violet',
  'rose',
] as const;

/** The keys that classes can have. */
export const CLASS_KEYS = '1234567890';

/** The steps from the narrowest groups of discovery to the broadest. */
export const MAX_BREADTH = 7;

/** Clockwise, a quarter turn apart. */
export const AXES = ['up', 'right', 'down', 'left'] as const;

/** Each overrules those after it: stated by the file, given by the user, derived from other facts, estimated from pixels. */
export const ORIGINS = ['stated', 'given', 'derived', 'estimated'] as const;

/** Spacing and depression have no default: a chip without them is taken to match each class. */
export const ASSUMED_GEOMETRY = {
  scale: 'amplitude',
  rangeDirection: 'up',
  plane: 'slant',
} as const;

/** The most scatterers in one fit: enough for a ship, or a few dozen vehicles. */
export const MAX_SCATTERERS = 1000;

/** The most characters in a note on a target. */
export const MAX_NOTE_LENGTH = 2000;

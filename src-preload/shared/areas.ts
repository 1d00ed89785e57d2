// Areas of a scene or of the Earth. These stand apart from the schemas so that a page loads no validator.
import type { Point } from './terms.ts';

export const AREA_KINDS = ['search', 'leave-out', 'reviewed'] as const;
export type AreaKind = (typeof AREA_KINDS)[number];

export const AREA_WORDS: Record<AreaKind, string> = {
  search: 'to search',
  'leave-out': 'to leave out',
  reviewed: 'fully reviewed',
};

/** An outline and its holes. A point is inside if an odd number of them surround it. */
export type Polygon = Point[][];

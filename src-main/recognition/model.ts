import type { Settings } from '../../src-preload/terms.ts';
import { digest } from '../digest.ts';

/** A class's learned part as it is stored, with what it was learned from. */
export interface StoredPart {
  hash: string;
  chipHashes: string[];
  /** A digest of all that it was learned from. Null if it came in a model file, so that its chips may be elsewhere. */
  recipe: string | null;
  /** The hash of the part from a model file that it grew from. */
  base: string | null;
  /** The method's own record, as CBOR. It is fetched only when it is needed. */
  data(): Uint8Array;
}

/** A model, wherever it is kept. */
export interface Model {
  method: string;
  settings: Settings;
  classes: { name: string; part: StoredPart }[];
}

export function partFrom(data: Uint8Array, origin: Pick<StoredPart, 'chipHashes' | 'recipe' | 'base'>): StoredPart {
  return { ...origin, hash: digest(data, JSON.stringify([origin.chipHashes, origin.recipe])), data: () => data };
}

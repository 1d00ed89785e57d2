import type { Settings } from '../../src-preload/shared/terms.ts';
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

export interface ModelClass {
  name: string;
  part: StoredPart;
  /** Its `Head` as CBOR, for a method that has them. It holds only beside the other classes of this very model. */
  head?: Uint8Array;
}

/** A model, wherever it is kept. */
export interface Model {
  method: string;
  settings: Settings;
  /** Subtracted from every `known`. At 0, the method's own threshold holds; above it, more is called unknown. */
  threshold: number;
  /** What every part was learned through, for a method that has one. */
  extractor?: StoredPart;
  classes: ModelClass[];
  /** The model file that it is used straight from. */
  file?: string;
}

export function partFrom(data: Uint8Array, origin: Pick<StoredPart, 'chipHashes' | 'recipe' | 'base'>): StoredPart {
  return { ...origin, hash: digest(data, JSON.stringify([origin.chipHashes, origin.recipe])), data: () => data };
}

/** An extractor's hash leaves out its recipe, so that it is known again when it comes back in a model file. */
export function extractorFrom(data: Uint8Array, chipHashes: string[], recipe: string | null): StoredPart {
  return { ...partFrom(data, { chipHashes, recipe: null, base: null }), recipe };
}

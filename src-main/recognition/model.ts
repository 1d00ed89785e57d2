import { decode } from 'cbor-x';
import type { Settings, TrainingCurves } from '../../src-preload/shared/terms.ts';
import { digest } from '../digest.ts';
import type { ClassModel, SharedData } from './recogniser.ts';
import { recordsOf, type Records } from './records.ts';

/** A record of a method's data as it is stored, with what it was learned from. */
export interface Learned {
  hash: string;
  /** The revision of the method that learned it, and so defines how it is scored. */
  revision: number;
  chipHashes: string[];
  /** A digest of all that it was learned from. Null if it came in a model file, so that its chips may be elsewhere. */
  cacheKey: string | null;
  /** The class model from a model file that it grew from. */
  base?: Learned;
  /** The method's own data, as CBOR. It is fetched only when it is needed. */
  data(): Uint8Array;
}

export interface ModelClass {
  name: string;
  learned: Learned;
  negatives?: Learned;
  /** It has too few chips to name all that it fits, and offers the rest as "possibly" its own. */
  provisional: boolean;
}

/** A model, wherever it is kept. */
export interface Model extends Records<Learned> {
  method: string;
  revision: number;
  settings: Settings;
  /** Subtracted from every `known`. At 0, the method's own threshold holds; above it, more is called unknown. */
  threshold: number;
  classes: ModelClass[];
  /** It is no method's. Its `chipHashes` are the fingerprints of the scenes that taught it. Without one, the CFAR searches. */
  detector?: Learned;
  /** The model file that it is used straight from. */
  file?: string;
}

/** A revision as digests take it in. Format 1 stored digests without one, and they must still match. */
export const sinceRevision2 = (revision: number): number[] => (revision > 1 ? [revision] : []);

export function learnedFrom(data: Uint8Array, origin: Omit<Learned, 'hash' | 'data'>): Learned {
  const { chipHashes, cacheKey, revision } = origin;
  const hash = digest(data, JSON.stringify([chipHashes, cacheKey, ...sinceRevision2(revision)]));
  return { ...origin, hash, data: () => data };
}

/** The hashes of all chips that have taught the model anything. */
export const trainedOn = (model: Model): Set<string> =>
  new Set(recordsOf(model).flatMap(({ chipHashes }) => chipHashes));

/** The only fields of a method's data that mean the same for every method. */
export const lossCurveOf = (learned: Learned): number[] => (decode(learned.data()) as ClassModel).lossCurve ?? [];
export const trainingCurvesOf = (shared: Learned): TrainingCurves => (decode(shared.data()) as SharedData).curves;

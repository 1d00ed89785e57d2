// The compute process's side of learning and scoring.
import { decode, encode } from 'cbor-x';
import { range, sort } from 'd3-array';
import type { Settings } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import { methodNamed } from '../recognition/methods.ts';
import type { ClassPart, Extractor, Fit, Head, Scorer } from '../recognition/recogniser.ts';
import type { Job } from './job.ts';

/** One seed for every class, so that a part depends on nothing but its chips. */
export const SEED = 1;

/** The live model, a candidate and one more. */
const MAX_LOADED_MODELS = 3;

const scorers = new Map<string, Scorer>();

interface MethodChoice {
  method: string;
  settings: Settings;
  extractor?: Uint8Array;
}

const extractorOf = (data?: Uint8Array): Extractor | undefined => data && (decode(data) as Extractor);

export async function learnClass(
  { method, settings, extractor, chips, earlier }: MethodChoice & { chips: Chip[]; earlier?: Uint8Array },
  report: Job['report'],
): Promise<{ data: Uint8Array; seconds: number }> {
  const recogniser = await methodNamed(method).load();
  const start = performance.now();
  const part = recogniser.learn({
    chips,
    settings,
    earlier: earlier && (decode(earlier) as ClassPart),
    extractor: extractorOf(extractor),
    seed: SEED,
    onProgress: (fraction) => report('Learning', fraction),
  });
  return { seconds: (performance.now() - start) / 1000, data: encode(part) };
}

export async function learnHeads({
  method,
  settings,
  extractor,
  classes,
}: MethodChoice & { classes: { part: Uint8Array; chips?: Chip[] }[] }): Promise<{
  heads: Uint8Array[];
  seconds: number;
}> {
  const recogniser = await methodNamed(method).load();
  const start = performance.now();
  const heads = recogniser.learnHeads!({
    classes: classes.map(({ part, chips }) => ({ part: decode(part) as ClassPart, chips })),
    extractor: extractorOf(extractor),
    settings,
    seed: SEED,
  });
  return { seconds: (performance.now() - start) / 1000, heads: heads.map((head) => encode(head)) };
}

export async function loadModel({
  key,
  method,
  settings,
  extractor,
  parts,
  heads,
}: MethodChoice & { key: string; parts: Uint8Array[]; heads: Uint8Array[] }): Promise<void> {
  const recogniser = await methodNamed(method).load();
  if (scorers.has(key)) return;
  scorers.set(
    key,
    recogniser.scorer(
      parts.map((part) => decode(part) as ClassPart),
      settings,
      { extractor: extractorOf(extractor), heads: heads.map((head) => decode(head) as Head) },
    ),
  );
  for (const [oldKey, scorer] of [...scorers].slice(0, -MAX_LOADED_MODELS)) {
    scorer.dispose();
    scorers.delete(oldKey);
  }
}

/** The scorer, which then counts as the one used last. */
function loaded(key: string): Scorer | undefined {
  const scorer = scorers.get(key);
  if (scorer && scorers.delete(key)) scorers.set(key, scorer);
  return scorer;
}

export interface Verdict {
  /** The place of the best class in the model. */
  best: number;
  known: number;
  confidence: number;
}

/** Like `explain`, it returns nothing if the model is not loaded. */
export function predict({ key, chips }: { key: string; chips: Chip[] }): Verdict[] | undefined {
  return loaded(key)
    ?.predict(chips)
    .map(({ best, known, probabilities }) => ({ best, known, confidence: probabilities[best] }));
}

export interface ClassFit extends Fit {
  classIndex: number;
  probability: number;
}

export function explain({ key, chip, count }: { key: string; chip: Chip; count: number }): ClassFit[] | undefined {
  const scorer = loaded(key);
  if (!scorer) return undefined;
  const [{ probabilities }] = scorer.predict([chip]);
  return sort(range(probabilities.length), (index) => -probabilities[index])
    .slice(0, count)
    .map((classIndex) => ({ ...scorer.explain(chip, classIndex), classIndex, probability: probabilities[classIndex] }));
}

export type Places = ReturnType<Required<Scorer>['locate']>;

export function locate({ key, chips }: { key: string; chips: Chip[] }): Places | undefined {
  return loaded(key)?.locate!(chips);
}

// What a class is learned from, and the keys under which that work is used again.
import { sort } from 'd3-array';
import { isDeepStrictEqual } from 'node:util';
import { digest } from '../../digest.ts';
import { methodNamed } from '../../recognition/methods.ts';
import { sinceRevision2, type Learned, type Model } from '../../recognition/model.ts';
import type { Example } from '../../store/labels.ts';

export type Learner = Pick<Model, 'method' | 'settings' | 'shared'>;

export type TrainingExample = Pick<Example, 'id' | 'hash' | 'content' | 'group'>;

export interface TrainingInput<Item extends TrainingExample = TrainingExample> {
  /** The class model from a model file that it grows from, whose own chips are not all here. */
  base?: Learned;
  chips: Item[];
  cacheKey: string;
}

/** Whether the classes of one can stand beside those of the other. */
export function learnsAlike(one: Learner, other: Learner): boolean {
  const [first, second] = [one, other].map(({ method, settings, shared }) => [method, settings, shared?.hash]);
  return isDeepStrictEqual(first, second);
}

const contentsOf = (chips: TrainingExample[]): string[] => chips.map(({ content }) => content);

function cacheKeyOf({ method, settings }: Learner, ...inputs: unknown[]): string {
  return digest(JSON.stringify([method, settings, ...inputs, ...sinceRevision2(methodNamed(method).revision)]));
}

export function trainingInputFor<Item extends TrainingExample>(
  learner: Learner,
  training: Item[],
  base?: Learned,
): TrainingInput<Item> {
  const inBase = new Set(base?.chipHashes);
  const chips = training.filter(({ hash }) => !inBase.has(hash));
  const cacheKey = cacheKeyOf(learner, learner.shared?.hash ?? null, base?.hash ?? null, contentsOf(chips));
  return { base, chips, cacheKey };
}

/** Of shared data that is trained on these classes. */
export function sharedCacheKey(learner: Learner, classes: TrainingExample[][]): string {
  return cacheKeyOf(learner, sort(classes, ([first]) => first.hash).map(contentsOf));
}

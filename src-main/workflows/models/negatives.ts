// What the analyst has said is not a target, or not of some class. It teaches the model, and is never a class.
import { group } from 'd3-array';
import { methodNamed } from '../../recognition/methods.ts';
import type { Learned } from '../../recognition/model.ts';
import type { Project } from '../../store/project.ts';
import { importedBase } from './imported-classes.ts';
import type { Draft } from './learn.ts';
import { trainingInputFor, type Learner, type TrainingExample } from './training-input.ts';

/** A set is learned whole whenever it changes, so its size is bounded. The first by hash are a fair sample. */
const MAX_NEGATIVES = 1000;

/** By the class that they are not, and under null those that are no target. None for a method that has no use for them. */
export function negativeExamples(project: Project, method: string): Map<number | null, TrainingExample[]> {
  const all = methodNamed(method).usesNegatives ? project.labels.negatives() : [];
  return new Map(
    [...group(all, ({ notClassId }) => notClassId)].map(([id, chips]) => [id, chips.slice(0, MAX_NEGATIVES)]),
  );
}

/** `earlier` is the same set's in the live model. What that has from a model file is kept, and grows. */
export function draftNegatives(
  learner: Learner,
  chips: TrainingExample[] = [],
  earlier: Learned | undefined,
  cache: Map<string | null, Learned>,
): Draft | undefined {
  const input = trainingInputFor(learner, chips, earlier && importedBase(earlier));
  if (input.chips.length === 0) return input.base && { learned: input.base };
  return { input, learned: cache.get(input.cacheKey) };
}

/** Whether a draft would give just this record, or none where there is none. */
export const comesTo = (draft?: Draft, record?: Learned): boolean =>
  draft ? draft.learned !== undefined && draft.learned.hash === record?.hash : !record;

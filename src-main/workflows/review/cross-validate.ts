import { group } from 'd3-array';
import { foldsOf } from '../../grouping/groups.ts';
import type { Compute } from '../../jobs/compute.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { Example } from '../../store/labels.ts';
import type { ChipPrediction } from '../../store/predictions.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { scoreChips } from '../models/classifier.ts';
import { importedBase } from '../models/imported-classes.ts';
import { learnModel } from '../models/learn.ts';
import { trainingInputFor, type TrainingInput } from '../models/training-input.ts';

const FOLDS = 5;

/**
 * Scores chips that the model was trained on, each by a model that was learned again without its fold. A group
 * stays in one fold. Shared data is
 * not, so its own chips get no score.
 */
export async function crossValidate(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  chips: Example[],
  job: Job,
): Promise<ChipPrediction[]> {
  const byClass = group(chips, ({ classId }) => classId);
  const inShared = new Set(model.shared?.chipHashes);
  const small = model.classes.flatMap(({ id, learned: stored }) => {
    if (!byClass.has(id) || stored.cacheKey === null) return [];
    const own = new Set(stored.chipHashes);
    const { base, chips: members } = trainingInputFor(model, byClass.get(id) ?? [], importedBase(stored));
    const learned = members.filter(({ hash }) => own.has(hash));
    const folds = foldsOf(
      learned.map((chip) => chip.group),
      FOLDS,
    );
    return folds.includes(1) && learned.some(({ hash }) => !inShared.has(hash)) ? [{ id, base, learned, folds }] : [];
  });

  const predictions: ChipPrediction[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const inFold = small.filter(({ folds }) => folds.includes(fold));
    if (inFold.length === 0) break;
    const step = stepOf(job, 'Cross-validating', fold, FOLDS);
    const inputs = new Map<number, TrainingInput>();
    for (const { id, base, learned, folds } of inFold) {
      const input = trainingInputFor(
        model,
        learned.filter((_, index) => folds[index] !== fold),
        base,
      );
      inputs.set(id, input);
    }
    const { model: without } = await learnModel(compute, project, model, inputs, step);
    const heldOut = inFold.flatMap(({ learned, folds }) =>
      learned.filter(({ hash }, index) => folds[index] === fold && !inShared.has(hash)).map(({ id }) => id),
    );
    for await (const batch of scoreChips(compute, project, without, heldOut, step)) predictions.push(...batch);
  }
  return predictions;
}

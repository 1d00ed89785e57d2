import { group } from 'd3-array';
import { digest } from '../../digest.ts';
import { foldsOf, targetKeys, type Placed } from '../../evaluation/same-target.ts';
import type { Compute } from '../../jobs/compute.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import { trainedOn as chipsBehind } from '../../recognition/model.ts';
import type { TestResult } from '../../store/evaluations.ts';
import type { Example } from '../../store/labels.ts';
import type { ChipPrediction } from '../../store/predictions.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { scoreChips } from '../models/classifier.ts';
import { importedBase } from '../models/imported-classes.ts';
import { learnModel } from '../models/learn.ts';
import { trainingInputFor, type TrainingInput } from '../models/training-input.ts';

const FOLDS = 5;

export interface TestSet {
  chips: Example[];
  digest: string;
}

/** The test chips, and every chip of each class that was left to the app to split but could spare none. */
export function testSetOf(project: Project): TestSet {
  const byClass = group(project.labels.examples(), ({ classId }) => classId);
  const chips = [...byClass.values()].flatMap((examples) => {
    const test = examples.filter(({ role }) => role === 'test');
    return test.length === 0 && examples.every(({ roleOrigin }) => roleOrigin !== 'user') ? examples : test;
  });
  return { chips, digest: digest(JSON.stringify(chips.map(({ content, classId }) => [content, classId]))) };
}

/**
 * Scores chips that the model was trained on, each by a model that was learned again without its fold. Shared data is
 * not, so its own chips get no score.
 */
async function crossValidate(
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
    const folds = foldsOf(learned, FOLDS);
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

/** Leaves out the chips that are another box about a target that was trained on, such as its box before it was moved. */
function withoutTwins(project: Project, chips: Example[], trainedOn: Set<string>): Example[] {
  const suspects = chips.filter(({ hash, sceneKey }) => sceneKey !== null && !trainedOn.has(hash));
  if (suspects.length === 0) return chips;
  const taught = [...trainedOn].flatMap((hash) => project.chips.withHash(hash) ?? []);
  const keys = targetKeys<Placed>([...taught, ...suspects]);
  const taughtKeys = new Set(taught.map((chip) => keys.get(chip)));
  return chips.filter((chip) => !taughtKeys.has(keys.get(chip)));
}

/** Measures a model on a test set. No score comes from a target that the scoring model was trained on. */
export async function measure(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  testSet: TestSet,
  job: Job,
  cached: ChipPrediction[] = [],
): Promise<TestResult[]> {
  const trainedOn = chipsBehind(model);
  const chips = withoutTwins(project, testSet.chips, trainedOn);
  const direct = new Map(cached.map((prediction) => [prediction.chipId, prediction]));
  const unscored = chips.filter(({ id, hash }) => !trainedOn.has(hash) && !direct.has(id)).map(({ id }) => id);
  let done = 0;
  for await (const batch of scoreChips(compute, project, model, unscored, job)) {
    for (const prediction of batch) direct.set(prediction.chipId, prediction);
    job.report('Evaluating', (done += batch.length) / unscored.length);
  }

  const toFold = chips.filter(({ role, hash }) => role === 'train' && trainedOn.has(hash));
  const folded = new Map((await crossValidate(compute, project, model, toFold, job)).map((one) => [one.chipId, one]));
  return chips.flatMap(({ id, hash, classId }) => {
    const crossValidated = trainedOn.has(hash);
    const prediction = (crossValidated ? folded : direct).get(id);
    return prediction ? [{ ...prediction, truthId: classId, crossValidated }] : [];
  });
}

export function saveEvaluation(project: Project, version: number, testSet: TestSet, results: TestResult[]): void {
  // A version from before a merge is right to name either of the two classes.
  const mergedInto = new Map(project.classes.states().map((one) => [one.id, one.mergedInto]));
  const judged = results.map((one) =>
    mergedInto.get(one.bestId) === one.truthId ? { ...one, bestId: one.truthId } : one,
  );
  project.evaluations.add(version, testSet.digest, judged);
  project.predictions.save(
    version,
    results.filter(({ crossValidated }) => !crossValidated),
  );
}

/** Measures those of these versions whose evaluation is stale. The function that it returns saves the results. */
export async function remeasure(
  compute: Compute,
  project: Project,
  versions: (number | undefined)[],
  testSet: TestSet,
  job: Job,
): Promise<() => void> {
  const measured = new Map<number, TestResult[]>();
  for (const version of new Set(versions)) {
    if (version === undefined || project.evaluations.latest(version).testSet === testSet.digest) continue;
    const model = project.versions.model(project.versions.get(version));
    measured.set(version, await measure(compute, project, model, testSet, job, project.predictions.of(version)));
  }
  return () => measured.forEach((results, version) => saveEvaluation(project, version, testSet, results));
}

/** Brings a version's evaluation up to date, and the live model's with it so that the two can be compared. */
export async function evaluateVersion(compute: Compute, project: Project, version: number, job: Job): Promise<void> {
  const versions = [project.versions.get(version).version, project.versions.live()?.version];
  project.transaction(await remeasure(compute, project, versions, testSetOf(project), job));
}

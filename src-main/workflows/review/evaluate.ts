import { rollup } from 'd3-array';
import type { MeasuredOn } from '../../../src-preload/shared/evaluation/measured-on.ts';
import { FAMILIARITY_SAMPLE, measuredOnOf, traitsOf } from '../../evaluation/familiarity.ts';
import { isValidation } from '../../evaluation/split.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import { trainedOn } from '../../recognition/model.ts';
import type { TestResult } from '../../store/evaluations.ts';
import type { ChipPrediction } from '../../store/predictions.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { scoreChips } from '../models/classifier.ts';
import { nextTurn } from '../turns.ts';
import { crossValidate } from './cross-validate.ts';
import { scoreStandIns } from './stand-ins.ts';
import { spreadOver, testSetOf, type TestSet } from './test-set.ts';

const EVIDENCE_BATCH = 640;

export interface Measurement {
  results: TestResult[];
  /** The model's own answers, which are kept so that it is not asked again. */
  predictions: ChipPrediction[];
  measuredOn?: MeasuredOn;
}

const byChip = <Item extends { chipId: number }>(items: Item[]): Map<number, Item> =>
  new Map(items.map((item) => [item.chipId, item]));

/** A version's last stand-in scores, for the chips that have not changed since. */
function standInsAtHand(
  project: Project,
  version: number,
  { chips }: TestSet,
  cached: ChipPrediction[],
): Map<number, number> {
  const [before, now] = [byChip(project.evaluations.results(project.evaluations.latest(version).id)), byChip(cached)];
  return new Map(
    chips.flatMap(({ id, classId }) => {
      const { truthId, known, knownWithout = null } = before.get(id) ?? {};
      return knownWithout !== null && truthId === classId && known === now.get(id)?.known ? [[id, knownWithout]] : [];
    }),
  );
}

async function measuredOnFrom(project: Project, results: TestResult[]): Promise<MeasuredOn | undefined> {
  const traits = await Array.fromAsync(spreadOver(results, FAMILIARITY_SAMPLE), async ({ chipId }) => {
    await nextTurn();
    return traitsOf(project.chips.read(chipId)) ?? [];
  });
  return measuredOnOf(traits.flat(), results.filter(({ known }) => known < 0).length / results.length);
}

/**
 * Measures a model on a test set, with what is at hand if it is a saved `version`. No score comes from a chip that the
 * scoring model was trained on, and one that repeats such a chip is marked as leaking.
 */
export async function measure(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  testSet: TestSet,
  job: Job,
  version?: number,
): Promise<Measurement> {
  const { chips } = testSet;
  const trained = trainedOn(model);
  const cached = version === undefined ? [] : project.predictions.of(version);
  const direct = byChip(cached);
  const unscored = chips.filter(({ id, hash }) => !trained.has(hash) && !direct.has(id)).map(({ id }) => id);
  const predictions: ChipPrediction[] = [];
  for await (const batch of scoreChips(compute, project, model, unscored, job))
    job.report('Evaluating', predictions.push(...batch) / unscored.length);
  for (const prediction of predictions) direct.set(prediction.chipId, prediction);

  const toFold = chips.filter(({ role, hash }) => role === 'train' && trained.has(hash));
  const folded = byChip(await crossValidate(compute, project, model, toFold, job));
  const atHand = version === undefined ? undefined : standInsAtHand(project, version, testSet, cached);
  const standIns = await scoreStandIns(compute, project, model, testSet, job, atHand);

  const trainedGroups = project.groups.of(trained);
  const neverFolded =
    toFold.length > 0 && project.groups.of(trained.difference(new Set(toFold.map(({ hash }) => hash))));
  const groupSizes = rollup(
    chips,
    ({ length }) => length,
    ({ group }) => group,
  );
  const learned = new Set(model.classes.map(({ id }) => id));
  // A version from before a merge is right to name either of the two classes.
  const mergedInto = new Map(project.classes.states().map((one) => [one.id, one.mergedInto]));
  const results = chips.flatMap(({ id, hash, classId, group }): TestResult[] => {
    const crossValidated = trained.has(hash);
    const prediction = (crossValidated ? folded : direct).get(id);
    if (!prediction) return [];
    const { bestId, known, confidence } = prediction;
    return [
      {
        ...{ chipId: id, truthId: classId, known, confidence, crossValidated },
        bestId: mergedInto.get(bestId) === classId ? classId : bestId,
        group: groupSizes.get(group)! > 1 ? group : null,
        leaks: (crossValidated && neverFolded ? neverFolded : trainedGroups).has(group),
        validation: isValidation(group),
        knownWithout: learned.has(classId) ? (standIns.get(id) ?? null) : known,
      },
    ];
  });
  const ofOwnClasses = results.filter(({ truthId, leaks }) => learned.has(truthId) && !leaks);
  return { results, predictions, measuredOn: await measuredOnFrom(project, ofOwnClasses) };
}

export function saveEvaluation(project: Project, version: number, testSet: TestSet, measurement: Measurement): void {
  project.evaluations.add(version, testSet.digest, measurement.results, measurement.measuredOn);
  project.predictions.save(version, measurement.predictions);
}

/** It is only a cache, so it is saved apart from the results, in steps that are too short to hold up the main process. */
async function saveEvidence(project: Project, job: Job): Promise<void> {
  while (project.evidence.unsavedCount > 0) {
    job.signal.throwIfAborted();
    project.transaction(() => project.evidence.save(EVIDENCE_BATCH));
    await nextTurn();
  }
}

/** Measures those of these versions whose evaluation is stale. The function that it returns saves the results. */
export async function remeasure(
  compute: Compute,
  project: Project,
  versions: (number | undefined)[],
  testSet: TestSet,
  job: Job,
): Promise<() => void> {
  const measured = new Map<number, Measurement>();
  for (const version of new Set(versions)) {
    if (version === undefined || project.evaluations.latest(version).testSet === testSet.digest) continue;
    const model = project.versions.model(project.versions.get(version));
    measured.set(version, await measure(compute, project, model, testSet, job, version));
  }
  await saveEvidence(project, job);
  return () => measured.forEach((measurement, version) => saveEvaluation(project, version, testSet, measurement));
}

/** Brings a version's evaluation up to date, and the live model's with it so that the two can be compared. */
export async function evaluateVersion(compute: Compute, project: Project, version: number, job: Job): Promise<void> {
  const versions = [project.versions.get(version).version, project.versions.live()?.version];
  project.transaction(await remeasure(compute, project, versions, testSetOf(project), job));
}

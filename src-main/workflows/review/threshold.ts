// The trade between rejecting unknowns and keeping knowns.
import { bisectLeft, group, quantileSorted, range, sort } from 'd3-array';
import type { TradeOff } from '../../../src-preload/contract/models.ts';
import { UserError } from '../../errors.ts';
import { share } from '../../evaluation/confusion.ts';
import type { Compute } from '../../jobs/compute.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { proposeCandidate } from '../models/candidate.ts';
import { scoreChips } from '../models/classifier.ts';
import { learnModel } from '../models/learn.ts';

/** Enough stand-ins for a smooth curve, at a cost that does not grow with the project. */
const STAND_IN_CLASSES = 10;
const STAND_INS_A_CLASS = 60;

const STEPS = 100;
const SIGNIFICANT_DIGITS = 3;

/** At most `count` of the items, evenly spaced. */
function spreadOver<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : range(count).map((i) => items[Math.floor((i * items.length) / count)]);
}

/** How known a learned class's chips would seem if the model had not learned that class. */
async function scoreStandIns(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  chips: { chipId: number; truthId: number }[],
  job: Job,
): Promise<number[]> {
  if (model.classes.length < 2) return [];
  const byClass = spreadOver([...group(chips, ({ truthId }) => truthId)], STAND_IN_CLASSES);
  const scores: number[] = [];
  for (const [index, [classId, members]] of byClass.entries()) {
    const step = stepOf(job, 'Leaving out each class', index, byClass.length);
    const others = model.classes.filter(({ id }) => id !== classId);
    const { model: without } = await learnModel(compute, project, { ...model, classes: others }, new Map(), step);
    const ids = spreadOver(members, STAND_INS_A_CLASS).map(({ chipId }) => chipId);
    for await (const batch of scoreChips(compute, project, without, ids, step))
      scores.push(...batch.map(({ known }) => known));
  }
  return scores;
}

/**
 * What each threshold would give on a version's test chips. The unknowns are those of classes that it has not learned.
 * A new candidate has usually learned them all, and then each class in turn stands in for an unknown one.
 */
export async function tradeOffOf(compute: Compute, project: Project, version: number, job: Job): Promise<TradeOff> {
  const model = project.versions.model(project.versions.get(version));
  const learned = new Set(model.classes.map(({ id }) => id));
  const results = project.evaluations.results(project.evaluations.latest(version).id);
  const ofLearned = results.filter(({ truthId }) => learned.has(truthId));
  const strangers = results.filter(({ truthId }) => !learned.has(truthId)).map(({ known }) => known);
  const standIns = strangers.length > 0 ? [] : await scoreStandIns(compute, project, model, ofLearned, job);

  const onOwnScale = (scores: number[]): number[] => sort(scores.map((known) => known + model.threshold));
  const right = onOwnScale(ofLearned.filter(({ truthId, bestId }) => truthId === bestId).map(({ known }) => known));
  const unknowns = onOwnScale([...strangers, ...standIns]);
  // Half of the steps follow each kind, so that neither curve moves in jumps.
  const quantiles = [right, unknowns].flatMap((scores) =>
    range(STEPS / 2).flatMap(
      (step) => quantileSorted(scores, (step / (STEPS / 2)) ** (scores === right ? 3 : 1)) ?? [],
    ),
  );
  const thresholds = new Set([0, model.threshold, ...quantiles.map((value) => +value.toPrecision(SIGNIFICANT_DIGITS))]);
  return {
    standIns: standIns.length,
    steps: sort(thresholds).map((threshold) => ({
      threshold,
      kept: share(right.length - bisectLeft(right, threshold), ofLearned.length),
      rejected: share(bisectLeft(unknowns, threshold), unknowns.length),
    })),
  };
}

/** Makes a candidate that differs from the live model, or from a candidate, in its threshold alone. */
export function proposeThreshold(
  compute: Compute,
  project: Project,
  version: number,
  threshold: number,
  job: Job,
): Promise<number> {
  const record = project.versions.get(version);
  const { state, parent, learnSeconds, importedFrom } = record;
  if (state !== 'live' && state !== 'candidate')
    throw new UserError(`Version ${version} is ${state}. Only the live model or a candidate can get a new threshold.`);
  if (threshold === record.threshold) throw new UserError(`Version ${version} has this threshold already.`);
  const origin = { parent: state === 'live' ? version : parent, learnSeconds, importedFrom };
  const text = `Version ${version} with the threshold for "unknown" at ${threshold}, from ${record.threshold}`;
  return proposeCandidate(compute, project, { ...project.versions.model(record), threshold }, origin, job, (made) =>
    project.history.add('update', text, { version: made }),
  );
}

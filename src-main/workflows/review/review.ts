import { sort } from 'd3-array';
import type { Evaluation, Review, VersionState, VersionSummary } from '../../../src-preload/contract/models.ts';
import { confusionOf } from '../../evaluation/confusion.ts';
import { lossCurveOf, trainingCurvesOf } from '../../recognition/model.ts';
import type { StoredEvaluation } from '../../store/evaluations.ts';
import type { Project } from '../../store/project.ts';
import type { Version } from '../../store/versions.ts';
import { percent } from '../../../src-preload/shared/words.ts';
import { liveModel } from '../models/classifier.ts';
import { testSetOf } from './evaluate.ts';
import { planUpdate } from '../models/update-plan.ts';

export function summaryOf(project: Project, version: number): VersionSummary {
  const { replaced, ...record } = project.versions.get(version);
  const classes = project.versions.classesOf(version).map(({ name }) => name);
  return { ...record, classes, decision: project.history.lastDecision(version) };
}

/** These evaluations, all with the same rows and columns. */
function evaluationsOf(project: Project, evaluations: StoredEvaluation[], testSet: string): Evaluation[] {
  const names = project.classes.names();
  const stored = evaluations.map((evaluation) => {
    const learned = new Set(project.versions.classesOf(evaluation.version).map(({ id }) => id));
    return { ...evaluation, learned, tallies: project.evaluations.tallies(evaluation.id) };
  });
  const ids = sort(
    new Set(stored.flatMap(({ learned, tallies }) => [...learned, ...tallies.map(({ truth }) => truth)])),
  );

  return stored.map((one) => {
    const { recall, precision, ...totals } = confusionOf(one.tallies, ids, one.learned);
    const folded = new Set(one.tallies.filter(({ crossValidated }) => crossValidated).map(({ truth }) => truth));
    const classes = ids.map((id, index) => ({
      id,
      name: names.get(id) ?? '',
      inModel: one.learned.has(id),
      crossValidated: folded.has(id),
      recall: recall[index],
      precision: precision[index],
    }));
    return { ...totals, classes, id: one.id, version: one.version, stale: one.testSet !== testSet };
  });
}

export function listVersions(project: Project, state?: VersionState): (VersionSummary & { evaluation: Evaluation })[] {
  const testSet = testSetOf(project).digest;
  const versions = project.versions.all().filter((one) => !state || one.state === state);
  return versions.map(({ version }) => ({
    ...summaryOf(project, version),
    evaluation: evaluationsOf(project, [project.evaluations.latest(version)], testSet)[0],
  }));
}

function concernsAbout(evaluation: Evaluation, live: Evaluation | null): Review['concerns'] {
  return evaluation.classes.flatMap(({ name, inModel, recall }, index): Review['concerns'] => {
    const before = live?.classes[index];
    if (!inModel)
      return before?.inModel
        ? [{ kind: 'removed', name, text: `${name} is in version ${live?.version}, but not in this one.` }]
        : [];
    if (!recall) return [{ kind: 'not-measured', name, text: `${name} was not measured: it has no test chips.` }];
    if (!before?.recall || recall.value >= before.recall.value) return [];
    const [from, to] = [before.recall, recall].map(
      ({ value, count, total }) => `${percent(value)} (${count}/${total})`,
    );
    return [{ kind: 'worse', name, text: `${name} got worse: recall fell from ${from} to ${to}.` }];
  });
}

function whyOutdated(project: Project, candidate: Version): string | null {
  if (candidate.state !== 'candidate') return null;
  const live = project.versions.live()?.version ?? null;
  if (candidate.parent !== live) return `It was made before version ${live} became live.`;
  if (candidate.importedFrom !== null) return null;
  const has = project.versions.classesOf(candidate.version).map(({ learned }) => learned);
  const wants = planUpdate(project, candidate).classes.filter(({ change }) => change !== 'removed');
  const matches = has.length === wants.length && wants.every(({ learned }, index) => learned?.hash === has[index]);
  return matches ? null : 'Training chips or their labels have changed since it was learned.';
}

/** A version beside the live model, from their last evaluations. */
export function reviewOf(project: Project, version: number): Review {
  const record = project.versions.get(version);
  const compared = new Set([version, project.versions.live()?.version ?? version]);
  const stored = [...compared].map((one) => project.evaluations.latest(one));
  return reviewFrom(project, record, evaluationsOf(project, stored, testSetOf(project).digest));
}

/** The same, but a version that has been decided on stands beside the model that was live before it. */
export function reviewAsDecided(project: Project, version: number): Review {
  const record = project.versions.get(version);
  if (record.state === 'candidate') return reviewOf(project, version);
  const rival = record.replaced ?? record.parent;
  const pair = rival === null ? undefined : project.evaluations.latestInCommon(version, rival);
  const stored = pair ?? [project.evaluations.latest(version)];
  return reviewFrom(project, record, evaluationsOf(project, stored, testSetOf(project).digest));
}

function reviewFrom(project: Project, record: Version, evaluations: Evaluation[]): Review {
  const { version } = record;
  const [evaluation, live] = [evaluations[0], evaluations.at(1) ?? null];
  const { shared, classes } = project.versions.model(record);
  const liveParts = new Set(live ? project.versions.classesOf(live.version).map(({ learned }) => learned) : []);
  const outdated = whyOutdated(project, record);
  return {
    stamp: JSON.stringify([outdated, evaluations.map(({ id, stale }) => [id, stale])]),
    summary: summaryOf(project, version),
    origin: project.history.originOf(version),
    outdated,
    evaluation,
    live,
    concerns: concernsAbout(evaluation, live),
    broken: live ? project.evaluations.rightOnlyIn(live.id, evaluation.id) : [],
    mended: live ? project.evaluations.rightOnlyIn(evaluation.id, live.id) : [],
    extractor: shared
      ? {
          curves: trainingCurvesOf(shared),
          isNew: shared.hash !== liveModel(project)?.shared?.hash,
        }
      : null,
    learned: classes
      .filter(({ learned }) => !liveParts.has(learned.hash))
      .map(({ id, name, learned }) => ({
        id,
        name,
        chips: learned.chipHashes.length,
        lossCurve: lossCurveOf(learned),
      })),
  };
}

import { decode } from 'cbor-x';
import { sort } from 'd3-array';
import type { Evaluation, Review, VersionSummary } from '../../src-preload/contract/models.ts';
import { confusionOf } from '../evaluation/confusion.ts';
import type { ClassPart, Extractor } from '../recognition/recogniser.ts';
import type { Project } from '../store/project.ts';
import type { Version } from '../store/versions.ts';
import { percent } from '../words.ts';
import { liveModel } from './classifier.ts';
import { testSetOf } from './evaluate.ts';
import { planUpdate } from './update-plan.ts';

export function summaryOf(project: Project, version: number): VersionSummary {
  const { replaced, ...record } = project.versions.get(version);
  const classes = project.versions.classesOf(version).map(({ name }) => name);
  return { ...record, classes, decision: project.history.lastDecision(version) };
}

/** The last evaluations of these versions, all with the same rows and columns. */
function evaluationsOf(project: Project, versions: number[], testSet: string): Evaluation[] {
  const names = project.classes.names();
  const stored = versions.map((version) => {
    const evaluation = project.evaluations.latest(version);
    const learned = new Set(project.versions.classesOf(version).map(({ id }) => id));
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

export function listVersions(project: Project): (VersionSummary & { evaluation: Evaluation })[] {
  const testSet = testSetOf(project).digest;
  return project.versions.all().map(({ version }) => ({
    ...summaryOf(project, version),
    evaluation: evaluationsOf(project, [version], testSet)[0],
  }));
}

function concernsAbout(evaluation: Evaluation, live: Evaluation | null): Review['concerns'] {
  return evaluation.classes.flatMap(({ name, inModel, recall }, index): Review['concerns'] => {
    const before = live?.classes[index];
    if (!inModel)
      return before?.inModel
        ? [{ kind: 'removed', name, text: `${name} is in the live model, but not in this one.` }]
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
  const has = project.versions.classesOf(candidate.version).map(({ part }) => part);
  const wants = planUpdate(project, candidate).classes.filter(({ change }) => change !== 'removed');
  const matches = has.length === wants.length && wants.every(({ part }, index) => part?.hash === has[index]);
  return matches ? null : 'Training chips or their labels have changed since it was learned.';
}

/** A version beside the live model, from their last evaluations. */
export function reviewOf(project: Project, version: number): Review {
  const record = project.versions.get(version);
  const rival = project.versions.live()?.version;
  const compared = rival === undefined || rival === version ? [version] : [version, rival];
  const evaluations = evaluationsOf(project, compared, testSetOf(project).digest);
  const [evaluation, live] = [evaluations[0], evaluations.at(1) ?? null];
  const { extractor, classes } = project.versions.model(record);
  const liveParts = new Set(live ? project.versions.classesOf(live.version).map(({ part }) => part) : []);
  return {
    summary: summaryOf(project, version),
    outdated: whyOutdated(project, record),
    evaluation,
    live,
    concerns: concernsAbout(evaluation, live),
    broken: live ? project.evaluations.rightOnlyIn(live.id, evaluation.id) : [],
    mended: live ? project.evaluations.rightOnlyIn(evaluation.id, live.id) : [],
    extractor: extractor
      ? {
          curves: (decode(extractor.data()) as Extractor).curves,
          isNew: extractor.hash !== liveModel(project)?.extractor?.hash,
        }
      : null,
    learned: classes
      .filter(({ part }) => !liveParts.has(part.hash))
      .map(({ id, name, part }) => ({
        id,
        name,
        chips: part.chipHashes.length,
        lossCurve: (decode(part.data()) as ClassPart).lossCurve ?? [],
      })),
  };
}

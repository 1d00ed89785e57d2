import { isDeepStrictEqual } from 'node:util';
import type { Evaluation, Review, VersionState, VersionSummary } from '../../../src-preload/contract/models.ts';
import { recallChange } from '../../../src-preload/shared/evaluation/wording.ts';
import { methodNamed } from '../../recognition/methods.ts';
import { lossCurveOf, trainingCurvesOf } from '../../recognition/model.ts';
import type { StoredEvaluation } from '../../store/evaluations.ts';
import type { Example } from '../../store/labels.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel, Version } from '../../store/versions.ts';
import { detectorConcerns, detectorReviewOf } from '../detector/review.ts';
import { liveModel } from '../models/classifier.ts';
import { comesTo } from '../models/negatives.ts';
import { planUpdate } from '../models/update-plan.ts';
import { concernsAbout, type LearnedClass } from './concerns.ts';
import { changesBetween, figuresOf } from './figures.ts';
import { testSetOf } from './test-set.ts';

export function summaryOf(project: Project, version: number): VersionSummary {
  const classes = project.versions.classesOf(version);
  return {
    ...project.versions.get(version),
    classes: classes.map(({ name }) => name),
    provisional: classes.filter(({ provisional }) => provisional).map(({ name }) => name),
    decision: project.history.lastDecision(version),
    approval: project.history.approvalOf(version),
  };
}

/** A version's last evaluation, and that of the live model if it is another. */
function besideLive(project: Project, version: number): StoredEvaluation[] {
  const compared = new Set([version, project.versions.live()?.version ?? version]);
  return [...compared].map((one) => project.evaluations.latest(one));
}

/** A candidate has the figures of its review, and any other version its own. */
export function listVersions(project: Project, state?: VersionState): (VersionSummary & { evaluation: Evaluation })[] {
  const testSet = testSetOf(project).digest;
  const versions = project.versions.all().filter((one) => !state || one.state === state);
  return versions.map(({ version, state }) => {
    const stored = state === 'candidate' ? besideLive(project, version) : [project.evaluations.latest(version)];
    return { ...summaryOf(project, version), evaluation: figuresOf(project, stored, testSet)[0] };
  });
}

export function recallChanges(project: Project): { version: number; name: string; points: number }[] {
  return project.versions.all().flatMap(({ version, parent }) => {
    const pair = parent === null ? undefined : project.evaluations.latestInCommon(version, parent);
    if (!pair) return [];
    const [after, before] = figuresOf(project, pair, pair[0].testSet);
    return after.classes.flatMap((entry, index) => {
      const points = recallChange(entry, before.classes[index]);
      return points ? { version, name: entry.name, points } : [];
    });
  });
}

function whyOutdated(project: Project, candidate: Version): string | null {
  if (candidate.state !== 'candidate') return null;
  const live = project.versions.live()?.version ?? null;
  if (candidate.parent !== live) return `It was made before version ${live} became live.`;
  if (candidate.importedFrom !== null) return null;
  const { classes, background, revision } = project.versions.model(candidate);
  if (revision < methodNamed(candidate.method).revision)
    return `It was learned by an earlier revision of ${candidate.method}.`;
  const plan = planUpdate(project, candidate);
  const wants = plan.classes.filter(({ change }) => change !== 'removed');
  const matches =
    classes.length === wants.length &&
    comesTo(plan.background, background) &&
    wants.every(
      (one, index) => comesTo(one, classes[index].learned) && comesTo(one.negatives, classes[index].negatives),
    );
  return matches ? null : 'Training chips or their labels have changed since it was learned.';
}

/** A version beside the live model, from their last evaluations. */
export function reviewOf(project: Project, version: number): Review {
  return reviewFrom(project, project.versions.get(version), besideLive(project, version));
}

/**
 * The review that holds the figures which `listVersions` gives. A version that has been decided on stands beside the model
 * that was live before it, if that was measured on the very same chips.
 */
export function reviewForRecord(project: Project, version: number): Review {
  const record = project.versions.get(version);
  if (record.state === 'candidate') return reviewOf(project, version);
  const own = project.evaluations.latest(version);
  const rival = record.replaced ?? record.parent;
  const pair = rival === null ? undefined : project.evaluations.latestInCommon(version, rival);
  if (pair?.[0].id !== own.id) return reviewFrom(project, record, [own]);
  const [alone, beside] = [[own], pair].map((stored) => figuresOf(project, stored, own.testSet)[0]);
  const hasSameChips = isDeepStrictEqual(
    [alone.leftOut, alone.unknownsAccepted],
    [beside.leftOut, beside.unknownsAccepted],
  );
  return reviewFrom(project, record, hasSameChips ? pair : [own]);
}

function onlySourceOf(chipHashes: string[], examples: Map<string, Example>): LearnedClass['onlySource'] {
  const chips = chipHashes.flatMap((hash) => examples.get(hash) ?? []);
  if (chips.length < chipHashes.length) return undefined;
  if (chips.every(({ group }) => group === chips[0].group)) return 'object';
  return chips.every(({ sceneKey }) => sceneKey !== null && sceneKey === chips[0].sceneKey) ? 'scene' : undefined;
}

/** What is known of a version's classes that are not the other model's. */
function learnedClasses(
  { importedFrom }: Version,
  classes: ProjectModel['classes'],
  other: ProjectModel | undefined,
  examples: Example[],
): LearnedClass[] {
  const byHash = new Map(examples.map((example) => [example.hash, example]));
  return classes.map(({ id, learned: { chipHashes } }) => {
    const replaced = importedFrom === null ? undefined : other?.classes.find((one) => one.id === id);
    const lost = new Set(replaced?.learned.chipHashes).difference(new Set(chipHashes));
    return { id, onlySource: onlySourceOf(chipHashes, byHash), lostChips: lost.size };
  });
}

function reviewFrom(project: Project, record: Version, stored: StoredEvaluation[]): Review {
  const { version } = record;
  const examples = project.labels.examples();
  const evaluations = figuresOf(project, stored, testSetOf(project, examples).digest);
  const [evaluation, live] = [evaluations[0], evaluations.at(1) ?? null];
  const { shared, classes, detector: own } = project.versions.model(record);
  const other = live ? project.versions.model(project.versions.get(live.version)) : undefined;
  const differing = classes.filter(({ learned }) => !other?.classes.some((one) => one.learned.hash === learned.hash));
  const rival = record.state === 'candidate' ? liveModel(project) : (other ?? { detector: own });
  const detector = own ? detectorReviewOf(project, own, rival?.detector) : null;
  const outdated = whyOutdated(project, record);
  const waiting = record.state === 'candidate' ? project.versions.candidates() : [];
  const supersedes = waiting.map((one) => one.version).filter((one) => one !== version);
  return {
    stamp: JSON.stringify([
      outdated,
      supersedes,
      evaluations.map(({ id, stale }) => [id, stale]),
      detector?.stale,
      detector?.figures?.averagePrecision,
    ]),
    summary: summaryOf(project, version),
    origin: project.history.originOf(version),
    outdated,
    evaluation,
    live,
    detector,
    concerns: [
      ...detectorConcerns(detector),
      ...concernsAbout(
        evaluation,
        live,
        learnedClasses(record, differing, other, examples),
        record.threshold < (other?.threshold ?? 0),
      ),
    ],
    supersedes,
    ...(live ? changesBetween(project, live, evaluation) : { commonClasses: null, broken: [], mended: [] }),
    extractor: shared
      ? {
          curves: trainingCurvesOf(shared),
          isNew: shared.hash !== liveModel(project)?.shared?.hash,
        }
      : null,
    learned: differing.map(({ id, name, learned }) => ({
      id,
      name,
      chips: learned.chipHashes.length,
      lossCurve: lossCurveOf(learned),
    })),
  };
}

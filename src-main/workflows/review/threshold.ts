// The trade between rejecting unknowns and keeping knowns.
import { quantileSorted, range, sort } from 'd3-array';
import type { Decision, TradeOff } from '../../../src-preload/contract/models.ts';
import { UserError } from '../../errors.ts';
import { areEnough } from '../../evaluation/confusion.ts';
import { shareOf } from '../../evaluation/share.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { proposeCandidate } from '../models/candidate.ts';

const STEPS = 100;
const SIGNIFICANT_DIGITS = 3;

/** What each threshold gives on a version's validation chips, which the figures of a hand-set threshold leave out. */
export function tradeOffOf(project: Project, version: number): TradeOff {
  const inUse = project.versions.get(version).threshold;
  const learned = new Set(project.versions.classesOf(version).map(({ id }) => id));
  const results = project.evaluations
    .results(project.evaluations.latest(version).id)
    .filter(({ validation, leaks }) => validation && !leaks);
  const knowns = results
    .filter(({ truthId }) => learned.has(truthId))
    .map(({ group, truthId, bestId, known }) => ({
      group,
      count: 1,
      score: known + inUse,
      isRight: truthId === bestId,
    }));
  const [real, standIns] = [false, true].map((isLearned) =>
    results.flatMap(({ group, truthId, knownWithout }) =>
      knownWithout !== null && learned.has(truthId) === isLearned
        ? { group, count: 1, score: knownWithout + inUse }
        : [],
    ),
  );
  const unknowns = areEnough(real) ? real : [...real, ...standIns];

  // Half of the steps follow each kind, so that neither curve moves in jumps. Knowns matter most where few are lost.
  const stepsOver = (chips: { score: number }[], power: number): number[] => {
    const scores = sort(chips.map(({ score }) => score));
    return range(STEPS / 2).flatMap((step) => quantileSorted(scores, (step / (STEPS / 2)) ** power) ?? []);
  };
  const right = knowns.filter(({ isRight }) => isRight);
  const rounded = [...stepsOver(right, 3), ...stepsOver(unknowns, 1)].map((at) => +at.toPrecision(SIGNIFICANT_DIGITS));
  return {
    standIns: unknowns.length - real.length,
    steps: sort(new Set([0, inUse, ...rounded])).map((threshold) => ({
      threshold,
      kept: shareOf(knowns, ({ score, isRight }) => Number(isRight && score >= threshold)),
      rejected: shareOf(unknowns, ({ score }) => Number(score < threshold)),
    })),
  };
}

/** Makes a candidate that differs in its threshold alone from the live model, or from a candidate, which it replaces. */
export function proposeThreshold(
  compute: Compute,
  project: Project,
  version: number,
  threshold: number,
  job: Job,
  { by }: Decision = {},
): Promise<number> {
  const record = project.versions.get(version);
  const { state, parent, learnSeconds, importedFrom } = record;
  if (state !== 'live' && state !== 'candidate')
    throw new UserError(`Version ${version} is ${state}. Only the live model or a candidate can get a new threshold.`);
  if (threshold === record.threshold) throw new UserError(`Version ${version} has this threshold already.`);
  const proposal = {
    model: { ...project.versions.model(record), threshold },
    origin: { parent: state === 'live' ? version : parent, learnSeconds, importedFrom },
    action: 'update' as const,
    text: `Version ${version} with the threshold for "unknown" at ${threshold}, from ${record.threshold}`,
    replaces: state === 'live' ? [] : [version],
    measuredOn: project.evaluations.measuredOn(version),
    by,
  };
  return proposeCandidate(compute, project, proposal, job);
}

import type { Decision } from '../../../src-preload/contract/models.ts';
import { UserError } from '../../errors.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { proposeCandidate, type Proposal } from './candidate.ts';
import { learnDraft } from './learn.ts';
import type { Plan } from './update-plan.ts';

function describeChanges({ classes, method, backgroundChanges }: Plan): string {
  const changes = (['added', 'changed', 'removed'] as const).flatMap((kind) => {
    const names = classes.filter(({ change }) => change === kind).map(({ name }) => name);
    return names.length > 0 ? [`${kind} ${names.join(', ')}`] : [];
  });
  if (backgroundChanges) changes.push('changed what is not a target');
  return `Update by ${method}: ${changes.join('; ')}`;
}

/** Learns the classes that a plan adds or changes, and returns the version of the candidate. */
export async function runUpdate(
  compute: Compute,
  project: Project,
  plan: Plan,
  job: Job,
  { by }: Decision = {},
): Promise<number> {
  if (plan.obstacle) throw new UserError(plan.obstacle);
  const classes = plan.classes.filter(({ change }) => change !== 'removed');
  const { model, seconds, cleanUp } = await learnDraft(compute, project, { ...plan, classes }, job);
  const free = plan.classes.flatMap(({ examples }) => examples.filter(({ roleOrigin }) => roleOrigin === 'free'));
  const proposal: Proposal = {
    model,
    origin: { parent: plan.parent, learnSeconds: seconds, importedFrom: null },
    action: 'update',
    text: describeChanges(plan),
    by,
    replaces: plan.replaces,
    alsoSave: () => project.labels.settle(free),
  };
  const candidate = await proposeCandidate(compute, project, proposal, job);
  cleanUp();
  return candidate;
}

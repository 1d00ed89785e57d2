import { UserError } from '../../errors.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { proposeCandidate } from './candidate.ts';
import { learnDraft } from './learn.ts';
import type { Plan } from './update-plan.ts';

function describeChanges({ classes, method }: Plan): string {
  const changes = (['added', 'changed', 'removed'] as const).flatMap((kind) => {
    const names = classes.filter(({ change }) => change === kind).map(({ name }) => name);
    return names.length > 0 ? [`${kind} ${names.join(', ')}`] : [];
  });
  return `Update by ${method}: ${changes.join('; ')}`;
}

/** Learns the classes that a plan adds or changes, and returns the version of the candidate. */
export async function runUpdate(compute: Compute, project: Project, plan: Plan, job: Job): Promise<number> {
  if (plan.obstacle) throw new UserError(plan.obstacle);
  const classes = plan.classes.filter(({ change }) => change !== 'removed');
  const { model, seconds, cleanUp } = await learnDraft(compute, project, { ...plan, classes }, job);
  const origin = { parent: plan.parent, learnSeconds: seconds, importedFrom: null };

  const candidate = await proposeCandidate(compute, project, model, origin, job, (version) => {
    project.labels.settle(
      plan.classes.flatMap(({ examples }) => examples.filter(({ roleOrigin }) => roleOrigin === 'free')),
    );
    project.history.add('update', describeChanges(plan), { version });
  });
  cleanUp();
  return candidate;
}

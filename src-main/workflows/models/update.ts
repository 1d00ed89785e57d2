import type { Decision, UpdateRequest } from '../../../src-preload/contract/models.ts';
import { taughtText } from '../../../src-preload/shared/evaluation/detector-wording.ts';
import { UserError } from '../../errors.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { measureBesideLive } from '../detector/evaluate.ts';
import { trainDetector, type TrainedDetector } from '../detector/train.ts';
import { groupChips } from '../labels/group-chips.ts';
import { fitMapsFor } from '../scattering/cache.ts';
import { proposeCandidate, type Proposal } from './candidate.ts';
import { learnDraft } from './learn.ts';
import { planUpdate, type Plan } from './update-plan.ts';

function describeChanges({ classes, method, backgroundChanges, plannedDetector }: Plan): string {
  const changes = (['added', 'changed', 'removed'] as const).flatMap((kind) => {
    const names = classes.filter(({ change }) => change === kind).map(({ name }) => name);
    return names.length > 0 ? [`${kind} ${names.join(', ')}`] : [];
  });
  if (backgroundChanges) changes.push('changed what is not a target');
  if (plannedDetector) changes.push(`taught the detector ${taughtText(plannedDetector.summary)}`);
  return `Update by ${method}: ${changes.join('; ')}`;
}

/** Learns the classes that a plan adds or changes, and returns the version of the candidate. */
export async function runUpdate(
  compute: Compute,
  project: Project,
  plan: Plan,
  job: Job,
  { by }: Decision = {},
  trained?: TrainedDetector & { saveEvaluations: () => void },
): Promise<number> {
  if (plan.obstacle) throw new UserError(plan.obstacle);
  const classes = plan.classes.filter(({ change }) => change !== 'removed');
  const { model, seconds, cleanUp } = await learnDraft(compute, project, { ...plan, classes }, job);
  const free = plan.classes.flatMap(({ examples }) => examples.filter(({ roleOrigin }) => roleOrigin === 'free'));
  const proposal: Proposal = {
    model: { ...model, detector: trained?.record ?? plan.detector },
    origin: { parent: plan.parent, learnSeconds: seconds + (trained?.seconds ?? 0), importedFrom: null },
    action: 'update',
    text: describeChanges(plan),
    by,
    replaces: plan.replaces,
    alsoSave: () => {
      project.labels.settle(free);
      trained?.saveEvaluations();
    },
  };
  const candidate = await proposeCandidate(compute, project, proposal, job);
  cleanUp();
  trained?.cleanUp();
  return candidate;
}

/** A whole update, with the detector if that is asked for. `onPlan` is shown what it will do. */
export async function update(
  engines: Engines,
  project: Project,
  request: UpdateRequest & Decision,
  job: Job,
  onPlan?: (plan: Plan) => void,
): Promise<number> {
  let plan = planUpdate(project, request);
  onPlan?.(plan);
  let trained;
  if (request.learnDetector && !plan.obstacle) {
    const { parent, plannedDetector } = plan;
    const detector = await trainDetector(engines, project, plannedDetector!, request.learnDetector, job);
    trained = { ...detector, saveEvaluations: await measureBesideLive(engines, project, detector.record, job) };
    // The analyst may have gone on labelling for minutes.
    await groupChips(engines.workers, project, job);
    plan = { ...planUpdate(project, request), parent, plannedDetector };
  }
  await fitMapsFor(engines.workers, project, plan, job);
  return runUpdate(engines.compute, project, plan, job, request, trained);
}

import { UserError } from '../../errors.ts';
import { discardCheckpoint } from '../../jobs/checkpoints.ts';
import type { Compute } from '../../jobs/compute.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { proposeCandidate } from './candidate.ts';
import { learnExtractor, learnPart, withNewHeads } from './learn.ts';
import { recipeFor, type Plan } from './update-plan.ts';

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
  const parent = project.versions.live()?.version ?? null;
  const toLearn = plan.classes.filter(({ part, recipe }) => recipe && !part);
  const { method, settings, threshold, extractor } = plan;
  const model: ProjectModel = { method, settings, threshold, extractor, classes: [] };
  let learnSeconds = 0;

  if (plan.extractorRecipe) {
    const trained = await learnExtractor(compute, project, plan, plan.extractorRecipe, job);
    model.extractor = trained.extractor;
    learnSeconds += trained.seconds;
  }

  for (const planned of plan.classes) {
    const { id, name, part, recipe } = planned;
    if (part) {
      model.classes.push({ id, name, part });
    } else if (recipe) {
      const step = stepOf(job, `Learning ${name}`, toLearn.indexOf(planned), toLearn.length);
      const learned = await learnPart(compute, project, model, recipeFor(model, recipe.chips, recipe.base), step);
      model.classes.push({ id, name, part: learned.part });
      learnSeconds += learned.seconds;
    }
  }

  const recipes = new Map(plan.classes.flatMap(({ id, recipe }) => (recipe ? [[id, recipe] as const] : [])));
  const whole = await withNewHeads(compute, project, model, recipes, job);
  const origin = { parent, learnSeconds: learnSeconds + whole.seconds, importedFrom: null };

  const candidate = await proposeCandidate(compute, project, whole.model, origin, job, (version) => {
    project.labels.settle(
      plan.classes.flatMap(({ examples }) => examples.filter(({ roleOrigin }) => roleOrigin === 'free')),
    );
    project.history.add('update', describeChanges(plan), { version });
  });
  if (plan.extractorRecipe) discardCheckpoint(plan.extractorRecipe.digest);
  return candidate;
}

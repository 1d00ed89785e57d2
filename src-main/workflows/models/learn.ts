import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import { methodNamed } from '../../recognition/methods.ts';
import { extractorFrom, partFrom, type StoredPart } from '../../recognition/model.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { readChipsFor } from '../scattering/cache.ts';
import type { ExtractorRecipe, Learner, Recipe } from './update-plan.ts';

const idsOf = (chips: { id: number }[]): number[] => chips.map(({ id }) => id);

/** Learns one class. It reads the recipe's chips and no others. */
export async function learnPart(
  compute: Compute,
  project: Project,
  { method, settings, extractor }: Learner,
  { base, chips, digest }: Recipe,
  job: Job,
): Promise<{ part: StoredPart; seconds: number }> {
  const lesson = {
    method,
    settings,
    extractor: extractor?.data(),
    earlier: base?.data(),
    chips: readChipsFor({ method, settings }, project, idsOf(chips)),
  };
  const { data, seconds } = await compute.run('learnClass', lesson, job);
  const chipHashes = [...(base?.chipHashes ?? []), ...chips.map(({ hash }) => hash)].sort();
  return { part: partFrom(data, { chipHashes, recipe: digest, base: base?.hash ?? null }), seconds };
}

/** Trains an extractor, going on from its checkpoint if there is one. */
export async function learnExtractor(
  compute: Compute,
  project: Project,
  { method, settings }: Learner,
  { classes, digest }: ExtractorRecipe,
  job: Job,
): Promise<{ extractor: StoredPart; seconds: number }> {
  const lesson = {
    key: digest,
    method,
    settings,
    classes: classes.map((chips) => readChipsFor({ method, settings }, project, idsOf(chips))),
  };
  const { data, seconds } = await compute.run('learnExtractor', lesson, job);
  const chipHashes = classes.flat().map(({ hash }) => hash);
  return { extractor: extractorFrom(data, chipHashes.sort(), digest), seconds };
}

/** The model with new heads, if its method has them. It reads the chips of these recipes, by class id, and no others. */
export async function withNewHeads(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  recipes: Map<number, Recipe>,
  job: Job,
): Promise<{ model: ProjectModel; seconds: number }> {
  const { method, settings, extractor } = model;
  if (!methodNamed(method).hasHeads?.(settings)) return { model, seconds: 0 };
  job.report('Training the classifier');
  const classes = model.classes.map(({ id, part }) => {
    const recipe = recipes.get(id);
    return { part: part.data(), chips: recipe && readChipsFor({ method, settings }, project, idsOf(recipe.chips)) };
  });
  const { heads, seconds } = await compute.run(
    'learnHeads',
    { method, settings, extractor: extractor?.data(), classes },
    job,
  );
  return { model: { ...model, classes: model.classes.map((one, index) => ({ ...one, head: heads[index] })) }, seconds };
}

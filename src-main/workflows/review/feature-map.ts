import { group } from 'd3-array';
import type { FeatureMap } from '../../../src-preload/contract/models.ts';
import { UserError } from '../../errors.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { Classifier } from '../models/classifier.ts';
import { readChipsFor } from '../scattering/cache.ts';

/** About as many points as can be told apart, shared evenly among the classes. */
const MAX_CHIPS = 800;
const MAX_CHIPS_A_CLASS = 120;

/** A version's features of some chips of each class, test chips where it has them, and its prototypes, in two dimensions. */
export async function featureMapOf(
  { compute, workers }: Engines,
  project: Project,
  version: number,
  job: Job,
): Promise<FeatureMap> {
  const model = project.versions.model(project.versions.get(version));
  if (!model.shared) throw new UserError(`Version ${version} has no map: ${model.method} learns no features.`);
  const byClass = group(project.labels.examples(), ({ classId }) => classId);
  const share = Math.min(Math.ceil(MAX_CHIPS / model.classes.length), MAX_CHIPS_A_CLASS);
  const shown = model.classes.flatMap(({ id }) => {
    const examples = byClass.get(id) ?? [];
    const test = examples.filter(({ role }) => role === 'test');
    return (test.length > 0 ? test : examples).slice(0, share);
  });

  job.report('Placing chips');
  const chips = readChipsFor(
    model,
    project,
    shown.map(({ id }) => id),
  );
  const located = await new Classifier(compute, model).embed(chips, job);
  const prototypes = located.prototypes.flatMap((places, index) =>
    places.map((place) => ({ place, classId: model.classes[index].id })),
  );
  const flat = await workers.run(
    'umapProjection',
    [...located.chips, ...prototypes].map(({ place }) => place),
  );
  return {
    chips: shown.map(({ id, classId }, i) => ({
      id,
      classId,
      bestId: model.classes[located.chips[i].best].id,
      at: flat[i],
    })),
    prototypes: prototypes.map(({ classId }, i) => ({ classId, at: flat[shown.length + i] })),
  };
}

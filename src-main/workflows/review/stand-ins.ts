// A model has usually learned every labelled class, so each class in turn stands in for one that it has not.
import type { Compute } from '../../jobs/compute.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { scoreChips } from '../models/classifier.ts';
import { learnModel } from '../models/learn.ts';
import { standInsOf, type TestSet } from './test-set.ts';

/** By chip, how known a sample of each class would seem had the model not learned that class. `atHand` are kept. */
export async function scoreStandIns(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  testSet: TestSet,
  job: Job,
  atHand = new Map<number, number>(),
): Promise<Map<number, number>> {
  const scores = new Map<number, number>();
  const byClass = standInsOf(testSet);
  for (const [index, [classId, chips]] of byClass.entries()) {
    const others = model.classes.filter(({ id }) => id !== classId);
    if (others.length === 0 || others.length === model.classes.length) continue;
    const ids = chips.map(({ id }) => id);
    for (const id of ids) if (atHand.has(id)) scores.set(id, atHand.get(id)!);
    const missing = ids.filter((id) => !scores.has(id));
    if (missing.length === 0) continue;

    const step = stepOf(job, 'Leaving out each class', index, byClass.length);
    // The last step of learning runs again, so that no threshold owes anything to the class that is left out.
    const { model: without } = await learnModel(compute, project, { ...model, classes: others }, new Map(), step);
    for await (const batch of scoreChips(compute, project, without, missing, step))
      for (const { chipId, known } of batch) scores.set(chipId, known);
  }
  return scores;
}

import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel, Version } from '../../store/versions.ts';
import { supersede } from './decide.ts';
import { measure, remeasure, saveEvaluation, testSetOf } from '../review/evaluate.ts';

/**
 * Evaluates a new model beside the live one, and only then saves it as a candidate, in one transaction with whatever
 * `alsoSave` writes. So a failure or a cancel at any point leaves the project as it was.
 */
export async function proposeCandidate(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  origin: Pick<Version, 'parent' | 'learnSeconds' | 'importedFrom'>,
  job: Job,
  alsoSave: (version: number) => void,
): Promise<number> {
  const testSet = testSetOf(project);
  const results = await measure(compute, project, model, testSet, job);
  const saveLiveEvaluation = await remeasure(compute, project, [origin.parent ?? undefined], testSet, job);
  job.signal.throwIfAborted();
  return project.transaction(() => {
    const rivals = project.versions.candidates().filter(({ method }) => method === model.method);
    const version = project.versions.addCandidate(model, origin);
    saveEvaluation(project, version, testSet, results);
    saveLiveEvaluation();
    alsoSave(version);
    supersede(project, rivals, version);
    return version;
  });
}

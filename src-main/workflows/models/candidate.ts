import type { MeasuredOn } from '../../../src-preload/shared/evaluation/measured-on.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel, Version } from '../../store/versions.ts';
import { measure, remeasure, saveEvaluation } from '../review/evaluate.ts';
import { testSetOf } from '../review/test-set.ts';
import { nextTurn } from '../turns.ts';
import { supersede } from './decide.ts';

export interface Proposal {
  model: ProjectModel;
  origin: Pick<Version, 'parent' | 'learnSeconds' | 'importedFrom'>;
  /** For the history. */
  action: 'update' | 'import-model';
  text: string;
  by?: string;
  /** The waiting candidates whose place it takes. */
  replaces?: number[];
  /** What it was measured on elsewhere, which stands if it has no test chips here. */
  measuredOn?: MeasuredOn;
  alsoSave?: () => void;
}

/**
 * Evaluates a new model beside the live one, and only then saves it as a candidate, in one transaction. So a failure or
 * a cancel at any point leaves the project as it was.
 */
export async function proposeCandidate(
  compute: Compute,
  project: Project,
  proposal: Proposal,
  job: Job,
): Promise<number> {
  const { model, origin, action, text, by, replaces = [] } = proposal;
  const testSet = testSetOf(project);
  const measurement = await measure(compute, project, model, testSet, job);
  measurement.measuredOn ??= proposal.measuredOn;
  const saveLiveEvaluation = await remeasure(compute, project, [project.versions.live()?.version], testSet, job);
  // Measuring ends in a stretch of work, and saving is another. The window is served between the two.
  await nextTurn();
  job.signal.throwIfAborted();
  return project.transaction(() => {
    const version = project.versions.addCandidate(model, origin);
    saveEvaluation(project, version, testSet, measurement);
    saveLiveEvaluation();
    proposal.alsoSave?.();
    project.history.add(action, text, { version, by });
    supersede(project, replaces, version, by);
    return version;
  });
}

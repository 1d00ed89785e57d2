import { FAMILIARITY_SAMPLE } from '../../evaluation/familiarity.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Project } from '../../store/project.ts';
import { Adviser } from '../models/advice.ts';
import { Classifier } from '../models/classifier.ts';
import { chipsOfTargets } from '../scenes/targets.ts';
import { spreadOver } from './test-set.ts';

/** Advice about the live model's answers for the targets of one scene, or for any chips, from a sample of them. */
export async function adviceOn({ workers, compute }: Engines, project: Project, ids: number[]): Promise<string[]> {
  const live = project.versions.live();
  const summaries = project.search.summaries(spreadOver(ids, FAMILIARITY_SAMPLE));
  const answers = new Map(summaries.flatMap(({ id, answer }) => (answer ? [[id, answer]] : [])));
  if (!live || answers.size === 0) return [];
  const answered = [...answers.keys()];
  const targets = project.targets.read(answered, ['origin', 'sceneId']);
  const isScene = targets.every(({ sceneId }) => sceneId !== null);
  const areDetections = targets.some(({ origin }) => origin === 'detected');
  const adviser = new Adviser(project.evaluations.measuredOn(live.version), areDetections ? 'detections' : 'chips');
  const chips = await chipsOfTargets(workers, project, answered);
  adviser.see(
    [...chips.values()],
    [...chips.keys()].map((id) => answers.get(id)!),
  );
  return adviser.advice(new Classifier(compute, project.versions.model(live)), isScene ? 'scene' : 'chips');
}

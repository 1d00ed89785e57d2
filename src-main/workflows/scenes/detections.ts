import { pMapIterable } from 'p-map';
import type { DetectionSettings } from '../../../src-preload/shared/terms.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { liveModel, SCORING_BATCH } from '../models/classifier.ts';
import { searchedGround } from './areas.ts';
import { detect } from './detect.ts';
import { sceneAtHand } from './scenes.ts';
import { scoreTargets } from './targets.ts';

/**
 * Saves detections as they are found. At its end, those of earlier searches that it did not find go, unless a command
 * has touched them. Finding comes before naming, since it is much the faster and the analyst can start on it.
 */
export async function searchScene(
  engines: Engines,
  project: Project,
  sceneId: number,
  settings: DetectionSettings,
  job: Job,
): Promise<void> {
  const { path, options, stamp } = await sceneAtHand(project, sceneId);
  const { scenes, sceneTargets } = project;
  const [detector, found] = [liveModel(project)?.detector, new Set<number>()];
  const within = await searchedGround(engines.workers, project, sceneId);
  project.transaction(() => scenes.write([sceneId], { search: { settings, complete: false } }));
  for await (const detections of detect(engines, { path, options, stamp, settings, detector, within }, job)) {
    if (detections.length === 0) continue;
    const ids = project.transaction(() => sceneTargets.addDetections(scenes.get(sceneId), detections, found));
    for (const id of ids) found.add(id);
  }
  project.transaction(() => {
    const missed = sceneTargets.untouched(sceneId).filter((id) => !found.has(id));
    if (missed.length > 0) sceneTargets.dropDetections(sceneId, missed);
    scenes.write([sceneId], { search: { settings, complete: true } });
  });
  await scoreScene(engines, project, sceneId, job);
}

/** Has the live model answer for each of a scene's targets that it has not seen. */
export async function scoreScene(engines: Engines, project: Project, sceneId: number, job: Job): Promise<void> {
  if (!project.versions.live()) return;
  const ids = project.sceneTargets.unscored(sceneId);
  const score = (batch: number[]): Promise<number> =>
    scoreTargets(engines, project, batch, job).then(() => batch.length);
  let done = 0;
  for await (const count of pMapIterable(batchesOf(ids, SCORING_BATCH), score, { concurrency: 3 }))
    job.report('Naming', (done += count) / ids.length);
}

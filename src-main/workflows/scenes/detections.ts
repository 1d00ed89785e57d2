import { isDeepStrictEqual } from 'node:util';
import { pMapIterable } from 'p-map';
import type { DetectionSettings } from '../../../src-preload/shared/terms.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { answerOf } from '../../recognition/answer.ts';
import { saveFile } from '../../save-file.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { SCORING_BATCH } from '../models/classifier.ts';
import { detect } from './detect.ts';
import { detectionWriter } from './export-detections.ts';
import { cutting, guessesFor } from './boxes.ts';
import { sceneAtHand } from './scenes.ts';

/**
 * Saves detections as they are found, in place of the last search's. Labels are chips and dismissed detections stay, so
 * no decision is lost. Finding comes before naming, since it is much the faster and the analyst can start on it.
 */
export async function searchScene(
  engines: Engines,
  project: Project,
  sceneId: number,
  settings: DetectionSettings,
  job: Job,
): Promise<void> {
  const { path, options, stamp } = await sceneAtHand(project, sceneId);
  project.transaction(() => {
    project.detections.clear(sceneId);
    project.detections.setSearch(sceneId, { settings, complete: false });
  });
  for await (const found of detect(engines, { path, options, stamp, settings }, job)) {
    if (found.length > 0) project.transaction(() => project.detections.add(project.scenes.get(sceneId).id, found));
  }
  project.transaction(() => project.detections.setSearch(sceneId, { settings, complete: true }));
  await scoreDetections(engines, project, sceneId, job);
}

/** Has the live model answer for every detection that it has not seen. */
export async function scoreDetections(
  { workers, compute }: Engines,
  project: Project,
  sceneId: number,
  job: Job,
): Promise<void> {
  const live = project.versions.live();
  if (!live) return;
  const model = project.versions.model(live);
  const scene = await sceneAtHand(project, sceneId);
  const unscored = project.detections.unscored(sceneId);
  const cut = workers.map(
    'cutChips',
    batchesOf(unscored, SCORING_BATCH).map((batch) => cutting(scene, batch)),
    job.signal,
  );
  let done = 0;
  for await (const guesses of pMapIterable(cut, (chips) => guessesFor(compute, model, chips, job), {
    concurrency: 2,
  })) {
    // Answers under a geometry or band that the analyst has since changed would be wrong.
    if (!isDeepStrictEqual(project.scenes.get(sceneId).options, scene.options)) return;
    const scored = guesses.map((guess) => ({ ...guess, id: unscored[done++].id }));
    project.transaction(() => project.detections.setGuesses(sceneId, live.version, scored));
    job.report('Naming', done / unscored.length);
  }
}

export async function exportDetections(
  workers: WorkerPool,
  project: Project,
  { id, path, detectionIds }: { id: number; path: string; detectionIds: number[] },
): Promise<void> {
  const textOf = detectionWriter(path);
  const scene = await sceneAtHand(project, id);
  const detections = project.detections.withIds(detectionIds);
  const positions = await workers.run('locateCentres', { source: scene, boxes: detections.map(({ box }) => box) });
  const names = project.classes.names();
  const boxes = new Map(project.scenes.boxes(id).map((box) => [box.id, box]));
  const chips = new Map(
    project.detections.covered(id).map(([detectionId, chipId]) => [detectionId, boxes.get(chipId)]),
  );
  const rows = detections.map(({ id, box, strength, dismissed, guess }, index) => {
    const { classId = null, mark } = chips.get(id) ?? {};
    const analystLabel = classId === null ? null : names.get(classId)!;
    const decision = analystLabel ? 'labelled' : (mark ?? (dismissed ? 'dismissed' : 'open'));
    const answer = guess && answerOf(names.get(guess.bestId)!, guess);
    return { path: scene.path, box, strength, ...positions[index], ...answer, decision, analystLabel };
  });
  await saveFile(path, textOf(rows));
}

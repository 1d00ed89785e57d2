// An import is one step of undo. Until that step it shows nowhere, so one that fails or is cancelled leaves nothing.
import { sum } from 'd3-array';
import pMap from 'p-map';
import type { ImportRequest, ImportResult } from '../../../src-preload/contract/imports.ts';
import type { ReadOptions } from '../../../src-preload/shared/terms.ts';
import { UserError, userMessageOf } from '../../errors.ts';
import type { ImportPlan } from '../../imagery/datasets/plan.ts';
import { listFiles } from '../../imagery/datasets/walk.ts';
import type { ReadItem } from '../../imagery/read-batch.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { estimatedBatches, estimatorFor } from '../estimates.ts';
import { ERASE_BATCH } from '../labels/erase.ts';
import { lossOf, sceneDistinguisher } from '../scenes/identity.ts';
import { nextTurn, saveInTurns, type Awaitable } from '../turns.ts';
import { finishImport } from './finish.ts';
import { Intake } from './intake.ts';
import { planFor } from './plan.ts';

interface Request extends Pick<ImportRequest, 'paths' | 'options' | 'site' | 'time'> {
  /** The analyst waits for its picture, so a lone large scene's estimate is left to `estimateWaitingScenes`. */
  isForViewing?: boolean;
}

type Finish = Awaitable<typeof finishImport>;

/** In fewer pixels, the search for shadows is over before anyone could notice. */
const LARGE_SCENE_PIXELS = 4e6;

/** Gives back the space of what was staged. Whatever a full disk keeps from that stays hidden, and can be erased. */
async function discard(project: Project, { staged, hashes }: Intake): Promise<void> {
  for (const ids of batchesOf(staged, ERASE_BATCH * 8)) {
    project.transaction(() => project.targets.discard(ids));
    await nextTurn();
  }
  for (const batch of batchesOf(hashes.toReversed(), ERASE_BATCH)) {
    project.transaction(() => project.chips.discard(batch));
    await nextTurn();
  }
}

export async function bringIn(
  workers: WorkerPool,
  project: Project,
  { items, rejected }: ImportPlan,
  { options, isForViewing, ...request }: Request,
  job: Job,
  finish: Finish = finishImport,
): Promise<ImportResult & { ids: number[] }> {
  const intake = new Intake(project);
  const estimateOf = estimatorFor(workers, items, options);
  const annotated = new Set(items.flatMap(({ path, objects }) => (objects?.length ? path : [])));
  // Only reading shows which files are scenes. Each has a look direction of its own, whatever its folder's.
  const estimateInScene = async ({ path, scene }: ReadItem): Promise<ReadOptions['estimated']> => {
    if (!scene || project.scenes.withFingerprint(scene.fingerprint)?.removed === 0) return undefined;
    if (annotated.has(path)) return estimateOf(path);
    if (isForViewing && items.length === 1 && scene.width * scene.height > LARGE_SCENE_PIXELS) return null;
    job.signal.throwIfAborted();
    return workers.run('estimateInScene', { scene: { path, options } });
  };
  const distinguish = sceneDistinguisher(project);
  const batches = await workers.run('batchesOfWork', items);
  const total = sum(batches, (batch) => batch.length);
  let done = 0;
  try {
    const inputs = estimatedBatches(workers, batches, options, estimateOf);
    for await (const read of workers.map('readImportItems', inputs, job.signal)) {
      const readable: ReadItem[] = [];
      for (const item of read) {
        if (!('reason' in item)) {
          await distinguish(item, job.signal);
          readable.push(item);
          rejected.push(...item.faults);
        } else if (rejected.at(-1)?.path !== item.path) rejected.push(item);
      }
      const estimates = await pMap(readable, estimateInScene, { concurrency: workers.size });
      await saveInTurns(
        project,
        readable.values().flatMap((item, index) => intake.take(item, { ...options, estimated: estimates[index] })),
      );
      job.report('Importing', (done += read.length) / total);
      await nextTurn();
    }

    // A copy of a scene takes the original's place only if that is gone.
    const movedIds = [];
    for (const scene of intake.scenes.values()) {
      if (scene.foundAt !== scene.path && (await lossOf(scene))) movedIds.push(scene.id);
    }
    job.signal.throwIfAborted();
    return await finish(project, intake.staging, { ...request, rejected, movedIds });
  } catch (error) {
    await discard(project, intake).catch(() => undefined);
    const message = userMessageOf(error);
    throw message ? new UserError(`${message} Nothing was imported.`, { cause: error }) : error;
  }
}

/** Imports chips, scenes and annotated scenes. */
export async function runImport(
  workers: WorkerPool,
  project: Project,
  request: ImportRequest,
  job: Job,
  finish?: Finish,
): Promise<ImportResult> {
  job.report('Looking for files');
  const { ids, ...result } = await bringIn(
    workers,
    project,
    await planFor(workers, project, request),
    request,
    job,
    finish,
  );
  return result;
}

/** Takes each file as a scene, however small, and gives their ids. */
export async function addScenes(
  workers: WorkerPool,
  project: Project,
  request: Request,
  job: Job,
): Promise<ImportResult & { ids: number[] }> {
  const { files, rejected } = await listFiles(request.paths);
  return bringIn(workers, project, { items: files.map((path) => ({ path, objects: [] })), rejected }, request, job);
}

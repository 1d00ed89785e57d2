// The search for a large scene's shadows takes longer than its first picture, so in the app it comes second.
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { lossOf } from './identity.ts';

/** The picture has the processor to itself for this long. */
const DELAY_MS = 300;

/** It is no step of undo: the scene's import is, and redoing that leaves the scene waiting again. */
export async function estimateWaitingScenes(workers: WorkerPool, project: Project): Promise<void> {
  for (const scene of project.scenes.awaitingEstimate()) {
    if (await lossOf(scene)) continue;
    await sleep(DELAY_MS);
    const estimated = await workers.run('estimateInScene', { scene: { path: scene.path, options: scene.options } });
    project.transaction(() => {
      const [{ options }] = project.scenes.read([scene.id], ['options']);
      if (options.estimated === null) project.scenes.write([scene.id], { options: { ...options, estimated } });
    });
  }
}

import { counted } from '../../../src-preload/shared/words.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { nextTurn } from '../turns.ts';

/** The chips that one transaction overwrites. */
export const ERASE_BATCH = 128;

/** Erases the pixels of removed chips, and of boxes that have been moved, and counts them. Nothing can be undone after. */
export async function eraseRemoved(project: Project, job: Job): Promise<number> {
  const hashes = project.chips.spare();
  let done = 0;
  try {
    for (const batch of batchesOf(hashes, ERASE_BATCH)) {
      job.signal.throwIfAborted();
      project.transaction(() => {
        project.steps.clear();
        project.chips.erase(batch);
      });
      job.report('Erasing', (done += batch.length) / hashes.length);
      await nextTurn();
    }
  } finally {
    if (done > 0) project.transaction(() => project.history.add('label', `Erase ${counted(done, 'chip')} for good`));
  }
  return done;
}

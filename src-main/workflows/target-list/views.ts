import type { TargetView } from '../../../src-preload/contract/target-list.ts';
import type { Box } from '../../../src-preload/shared/terms.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { greyImage } from '../labels/view-chips.ts';
import { sceneAtHand } from '../scenes/scenes.ts';

/** Enough for a row on a display of twice the usual density. */
const THUMBNAIL = { context: 1.6, maxSidePx: 92 };

export async function viewsOf(
  workers: WorkerPool,
  project: Project,
  sceneId: number,
  boxes: Box[],
): Promise<TargetView[]> {
  const source = await sceneAtHand(project, sceneId);
  const views = await workers.run('viewBoxes', { source, boxes, ...THUMBNAIL });
  return views.map(({ width, height, grey, position }) => ({ thumbnail: greyImage(width, height, grey), position }));
}

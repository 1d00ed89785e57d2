import { exportTargets } from '../../workflows/target-list/export.ts';
import { viewsOf } from '../../workflows/target-list/views.ts';
import { route } from './base.ts';

export const targetList = {
  views: route.targetList.views.handler(({ context: { workbench }, input }) =>
    viewsOf(workbench.viewer.workers, workbench.project, input.sceneId, input.boxes),
  ),
  export: route.targetList.export.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Exporting', (job) => exportTargets(workbench.engines, workbench.project, input, job)),
  ),
};

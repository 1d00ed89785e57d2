import { viewsOf } from '../../workflows/target-list/views.ts';
import { route } from './base.ts';

export const targetList = {
  views: route.targetList.views.handler(({ context: { workbench }, input }) =>
    viewsOf(workbench.viewer.workers, workbench.project, input.sceneId, input.boxes),
  ),
};

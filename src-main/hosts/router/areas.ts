import { addAreas, doubtAnnotations, listAreas, placeAreas, removeAreas } from '../../workflows/scenes/areas.ts';
import { route } from './base.ts';

export const areas = {
  list: route.areas.list.handler(({ context: { workbench }, input: { sceneId } }) =>
    listAreas(workbench.project, sceneId),
  ),
  place: route.areas.place.handler(({ context: { workbench }, input }) =>
    placeAreas(workbench.viewer.workers, workbench.project, input.sceneId, input.ids),
  ),
  draw: route.areas.draw.handler(({ context: { workbench }, input }) =>
    workbench.inTurn((project) => addAreas(workbench.viewer.workers, project, { ...input, sceneIds: [input.sceneId] })),
  ),
  import: route.areas.import.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Importing areas', (job) =>
      addAreas(workbench.engines.workers, workbench.project, { ...input, sceneIds: [input.sceneId] }, job),
    ),
  ),
  remove: route.areas.remove.handler(({ context, input }) =>
    context.workbench.inTurn((project) => removeAreas(project, input.ids)),
  ),
  doubtAnnotations: route.areas.doubtAnnotations.handler(({ context, input }) =>
    context.workbench.inTurn((project) => doubtAnnotations(project, [input.sceneId])),
  ),
};

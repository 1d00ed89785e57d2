import { distanceInScene, extentInScene, geometryOfScene } from '../../workflows/scenes/geometry.ts';
import { route } from './base.ts';

export const geometry = {
  ofScene: route.geometry.ofScene.handler(({ context: { workbench }, input }) =>
    geometryOfScene(workbench.viewer.workers, workbench.project, input.id),
  ),
  ofChips: route.geometry.ofChips.handler(({ context, input }) => context.workbench.project.search.geometries(input)),
  extent: route.geometry.extent.handler(({ context: { workbench }, input }) =>
    extentInScene(workbench.viewer.workers, workbench.project, input),
  ),
  distance: route.geometry.distance.handler(({ context: { workbench }, input }) =>
    distanceInScene(workbench.viewer.workers, workbench.project, input),
  ),
};

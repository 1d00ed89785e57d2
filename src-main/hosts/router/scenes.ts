import { DETECTION_JOB } from '../../../src-preload/shared/constants.ts';
import { DetectionSettings } from '../../../src-preload/shared/terms.ts';
import { addScenes } from '../../workflows/imports/import.ts';
import { scoreScene, searchScene } from '../../workflows/scenes/detections.ts';
import { missingScenes, relinkScene, removeScene, setSceneOptions } from '../../workflows/scenes/scenes.ts';
import { pictureOfBox, previewBox } from '../../workflows/scenes/targets.ts';
import { route } from './base.ts';

export const scenes = {
  list: route.scenes.list.handler(({ context }) => context.workbench.project.scenes.list()),
  missing: route.scenes.missing.handler(({ context }) => missingScenes(context.workbench.project)),
  add: route.scenes.add.handler(async ({ context: { workbench }, input }) => {
    const { viewer, project, jobs } = workbench;
    const request = { ...input, isForViewing: true };
    const added = await jobs.run('Adding scenes', (job) => addScenes(viewer.workers, project, request, job));
    workbench.estimateScenes();
    return added;
  }),
  remove: route.scenes.remove.handler(({ context, input }) =>
    context.workbench.inTurn((project) => removeScene(project, input.id)),
  ),
  relink: route.scenes.relink.handler(({ context, input }) =>
    relinkScene(context.workbench.project, input.id, input.path),
  ),
  setOptions: route.scenes.setOptions.handler(({ context: { workbench }, input }) =>
    workbench.inTurn((project) => setSceneOptions(workbench.viewer.workers, project, input.id, input.options)),
  ),

  open: route.scenes.open.handler(({ context: { workbench }, input }) =>
    workbench.viewer.open(workbench.project.scenes.get(input.id)),
  ),
  refine: route.scenes.refine.handler(({ context, input }) => context.workbench.viewer.refine(input.key)),
  tile: route.scenes.tile.handler(
    async ({ context, input: { key, ...address } }) => new Blob([await context.workbench.viewer.tile(key, address)]),
  ),
  pixel: route.scenes.pixel.handler(({ context, input }) =>
    context.workbench.viewer.pixel(input.key, input.x, input.y),
  ),

  preview: route.scenes.preview.handler(({ context: { workbench }, input }) =>
    previewBox(workbench.promptEngines, workbench.project, input.id, input.box),
  ),
  picture: route.scenes.picture.handler(({ context: { workbench }, input }) =>
    pictureOfBox(workbench.viewer.workers, workbench.project, input.id, input.box),
  ),
  targets: route.scenes.targets.handler(({ context, input }) =>
    context.workbench.project.sceneTargets.changes(input.id, input.cursor),
  ),
};

export const detections = {
  defaults: route.detections.defaults.handler(() => DetectionSettings.parse({})),
  run: route.detections.run.handler(({ context: { workbench }, input: { id, settings } }) =>
    // A search replaces the last one and ends by naming every target, so no other work on its scene need finish.
    workbench.jobs.takeOver(
      DETECTION_JOB,
      workbench.afterEstimates((engines, project, job) => searchScene(engines, project, id, settings, job)),
      id,
    ),
  ),
  score: route.detections.score.handler(({ context: { workbench }, input: { id } }) =>
    workbench.jobs.run(
      DETECTION_JOB,
      workbench.afterEstimates((engines, project, job) => scoreScene(engines, project, id, job)),
      id,
    ),
  ),
};

import { DETECTION_JOB } from '../../../src-preload/shared/constants.ts';
import { DetectionSettings } from '../../../src-preload/shared/terms.ts';
import { UNWATCHED } from '../../jobs/job.ts';
import { dismiss, labelBoxes, moveBox, previewBox, restore } from '../../workflows/scenes/boxes.ts';
import { exportDetections, scoreDetections, searchScene } from '../../workflows/scenes/detections.ts';
import { addScenes, missingScenes, relinkScene, removeScene, setSceneOptions } from '../../workflows/scenes/scenes.ts';
import { route } from './base.ts';

export const scenes = {
  list: route.scenes.list.handler(({ context }) => context.workbench.project.scenes.list()),
  missing: route.scenes.missing.handler(({ context }) => missingScenes(context.workbench.project)),
  add: route.scenes.add.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Adding scenes', (job) =>
      addScenes(workbench.viewer.workers, workbench.project, input.paths, job),
    ),
  ),
  remove: route.scenes.remove.handler(({ context, input }) => removeScene(context.workbench.project, input.id)),
  relink: route.scenes.relink.handler(({ context, input }) =>
    relinkScene(context.workbench.project, input.id, input.path),
  ),
  setOptions: route.scenes.setOptions.handler(({ context: { workbench }, input }) =>
    setSceneOptions(workbench.viewer.workers, workbench.project, input.id, input.options),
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
    previewBox(workbench.viewer.workers, workbench.engines.compute, workbench.project, input.id, input.box),
  ),
  boxes: route.scenes.boxes.handler(({ context: { workbench }, input }) => ({
    boxes: workbench.project.scenes.boxes(input.id),
    covered: workbench.project.detections.covered(input.id),
  })),
  label: route.scenes.label.handler(({ context: { workbench }, input: { id, labels } }) => {
    const { viewer, engines, project, jobs } = workbench;
    return labels.length === 1
      ? labelBoxes(viewer.workers, project, id, labels, UNWATCHED)
      : jobs.run('Labelling', (job) => labelBoxes(engines.workers, project, id, labels, job));
  }),
  moveBox: route.scenes.moveBox.handler(({ context: { workbench }, input }) =>
    moveBox(workbench.viewer.workers, workbench.project, input.chipId, input.box),
  ),
  dismiss: route.scenes.dismiss.handler(({ context, input }) =>
    dismiss(context.workbench.project, input.id, input.chipIds, input.detectionIds),
  ),
};

export const detections = {
  defaults: route.detections.defaults.handler(() => DetectionSettings.parse({})),
  run: route.detections.run.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run(DETECTION_JOB, (job) =>
      searchScene(workbench.engines, workbench.project, input.id, input.settings, job),
    ),
  ),
  score: route.detections.score.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run(DETECTION_JOB, (job) => scoreDetections(workbench.engines, workbench.project, input.id, job)),
  ),
  changes: route.detections.changes.handler(({ context, input }) =>
    context.workbench.project.detections.changes(input.id, input.since, input.afterId),
  ),
  exportFile: route.detections.exportFile.handler(({ context: { workbench }, input }) =>
    exportDetections(workbench.viewer.workers, workbench.project, input),
  ),
  restore: route.detections.restore.handler(({ context, input }) =>
    restore(context.workbench.project, input.detectionIds),
  ),
};

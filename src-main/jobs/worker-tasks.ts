/**
 * The work that runs on worker threads: anything heavy that needs no TensorFlow. Each task is a function of one
 * argument, and both that and its result must survive structured cloning. A thread loads only the tasks that it is given.
 */
export const workerTasks = {
  readImportItems: async () => (await import('../imagery/read-batch.ts')).readImportItems,
  readChipFiles: async () => (await import('../imagery/read-batch.ts')).readChipFiles,
  readAreas: async () => (await import('../imagery/areas/tasks.ts')).readAreas,
  shapeInScene: async () => (await import('../imagery/areas/tasks.ts')).shapeInScene,
  placeAreas: async () => (await import('../imagery/areas/tasks.ts')).placeAreas,
  maskAreas: async () => (await import('../imagery/areas/tasks.ts')).maskAreas,
  readInfo: async () => (await import('../imagery/display/tasks.ts')).readInfo,
  readTimeAndPlace: async () => (await import('../imagery/display/tasks.ts')).readTimeAndPlace,
  readTones: async () => (await import('../imagery/display/tasks.ts')).readTones,
  sketchOverviews: async () => (await import('../imagery/display/tasks.ts')).sketchOverviews,
  refineOverviews: async () => (await import('../imagery/display/tasks.ts')).refineOverviews,
  readTile: async () => (await import('../imagery/display/tasks.ts')).readTile,
  locateCentres: async () => (await import('../imagery/display/tasks.ts')).locateCentres,
  viewBoxes: async () => (await import('../imagery/display/pictures.ts')).viewBoxes,
  pictureBoxes: async () => (await import('../imagery/display/pictures.ts')).pictureBoxes,
  pictureRegion: async () => (await import('../imagery/display/pictures.ts')).pictureRegion,
  locateOutlines: async () => (await import('../imagery/display/pictures.ts')).locateOutlines,
  packKmz: async () => (await import('../imagery/annotations/kmz.ts')).packKmz,
  readPixel: async () => (await import('../imagery/display/tasks.ts')).readPixel,
  planTiles: async () => (await import('../detection/tasks.ts')).planTiles,
  detectInTile: async () => (await import('../detection/tasks.ts')).detectInTile,
  detectOnSeams: async () => (await import('../detection/tasks.ts')).detectOnSeams,
  planViews: async () => (await import('../detection/learned/tasks.ts')).planViews,
  viewOfTile: async () => (await import('../detection/learned/tasks.ts')).viewOfTile,
  placeInScene: async () => (await import('../detection/learned/tasks.ts')).placeInScene,
  cutPatches: async () => (await import('../detection/learned/tasks.ts')).cutPatches,
  estimateInScene: async () => (await import('../detection/look-direction.ts')).estimateInScene,
  estimateInLook: async () => (await import('../detection/look-direction.ts')).estimateInLook,
  measureBox: async () => (await import('../detection/tasks.ts')).measureBox,
  cutChips: async () => (await import('../detection/tasks.ts')).cutChips,
  planImport: async () => {
    const { planImport } = await import('../imagery/datasets/plan.ts');
    return (given: Parameters<typeof planImport>) => planImport(...given);
  },
  batchesOfWork: async () => (await import('../imagery/datasets/batches.ts')).batchesOfWork,
  describeSource: async () => (await import('../imagery/datasets/export-tasks.ts')).describeSource,
  writeSetImages: async () => (await import('../imagery/datasets/set-images.ts')).writeSetImages,
  stampsOf: async () => (await import('../imagery/stamp.ts')).stampsOf,
  surveyImportItems: async () => (await import('../imagery/read-batch.ts')).surveyImportItems,
  writeChipFiles: async () => (await import('../imagery/datasets/export-tasks.ts')).writeChipFiles,
  viewScatterers: async () => (await import('../scattering/tasks.ts')).viewScatterers,
  fitScatterers: async () => (await import('../scattering/tasks.ts')).fitScatterers,
  fitBox: async () => (await import('../scattering/tasks.ts')).fitBox,
  fitChip: async () => (await import('../scattering/tasks.ts')).fitChip,
  simulateChips: async () => (await import('../scattering/simulator/demo-data.ts')).simulateChips,
  simulateScene: async () => (await import('../scattering/simulator/demo-data.ts')).simulateScene,
  simulateFarmland: async () => (await import('../scattering/simulator/demo-data.ts')).simulateFarmland,
  propose: async () => (await import('../recognition/discovery/proposals.ts')).propose,
  similarChips: async () => (await import('../recognition/discovery/similar.ts')).similarChips,
  matchGround: async () => (await import('../change/tasks.ts')).matchGround,
  readContrasts: async () => (await import('../change/tasks.ts')).readContrasts,
  describeChips: async () => (await import('../grouping/tasks.ts')).describeChips,
  shortlistChips: async () => (await import('../grouping/tasks.ts')).shortlistChips,
  confirmGroups: async () => (await import('../grouping/tasks.ts')).confirmGroups,
  umapProjection: async () => (await import('../evaluation/umap-projection.ts')).umapProjection,
  structuralDamage: async () => (await import('../store/damage.ts')).structuralDamage,
} satisfies Record<string, () => Promise<(input: never) => unknown>>;

export type TaskName = keyof typeof workerTasks;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof workerTasks)[Name]>>;
export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

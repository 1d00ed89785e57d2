import { createDemo, DEMO_NAME } from '../../workflows/demo/demo.ts';
import { addFarmland } from '../../workflows/demo/farmland.ts';
import { freeProjectPath } from '../../workflows/system/files.ts';
import { exportScatterers, scatterersInBoxes, viewScatterers } from '../../workflows/scattering/scatterers.ts';
import { route } from './base.ts';

export const scatterers = {
  view: route.scatterers.view.handler(({ context: { workbench }, input }) =>
    viewScatterers(workbench.engines.workers, workbench.project, input),
  ),
  export: route.scatterers.export.handler(({ context: { workbench }, input }) =>
    exportScatterers(workbench.engines.workers, workbench.project, input, input.path),
  ),
  inBoxes: route.scatterers.inBoxes.handler(({ context: { workbench }, input, signal }) =>
    scatterersInBoxes(workbench.engines.workers, workbench.project, input, signal),
  ),
};

export const demo = {
  create: route.demo.create.handler(async ({ context: { workbench } }) => {
    const path = freeProjectPath(DEMO_NAME);
    await workbench.jobs.run('Making the demo', (job) => createDemo(workbench.engines, path, job));
    await workbench.open(path);
  }),
  addFarmland: route.demo.addFarmland.handler(({ context: { workbench } }) =>
    workbench.jobs.run('Adding scenes', (job) => addFarmland(workbench.engines, workbench.project, job)),
  ),
  progress: route.demo.progress.handler(({ context }) => context.workbench.project.demo.progress() ?? null),
};

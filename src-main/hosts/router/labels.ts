import { exportLabels } from '../../workflows/labels/export-labels.ts';
import { route } from './base.ts';

export const labels = {
  export: route.labels.export.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Label export', (job) => exportLabels(workbench.engines.workers, workbench.project, input, job)),
  ),
};

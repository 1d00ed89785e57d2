import { approve, reject, rollBack } from '../../workflows/decide.ts';
import { evaluateVersion } from '../../workflows/evaluate.ts';
import { featureMapOf } from '../../workflows/feature-map.ts';
import { exportModel, importModel } from '../../workflows/hand-over.ts';
import { describeMethods } from '../../workflows/methods.ts';
import { listVersions, reviewOf, summaryOf } from '../../workflows/review.ts';
import { fitMapsFor } from '../../workflows/scattering-cache.ts';
import { describePlan, planUpdate } from '../../workflows/update-plan.ts';
import { runUpdate } from '../../workflows/update.ts';
import { route } from './base.ts';

export const updates = {
  methods: route.updates.methods.handler(() => describeMethods()),
  plan: route.updates.plan.handler(({ context, input }) => describePlan(planUpdate(context.workbench.project, input))),
  run: route.updates.run.handler(({ context: { workbench }, input }) => {
    const { project, engines, jobs } = workbench;
    return jobs.run('Update', async (job) => {
      const plan = planUpdate(project, input);
      await fitMapsFor(engines.workers, project, plan, job);
      return summaryOf(project, await runUpdate(engines.compute, project, plan, job));
    });
  }),
};

export const models = {
  list: route.models.list.handler(({ context }) => listVersions(context.workbench.project)),
  review: route.models.review.handler(({ context, input }) => reviewOf(context.workbench.project, input.version)),
  featureMap: route.models.featureMap.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Map of features', (job) =>
      featureMapOf(workbench.engines, workbench.project, input.version, job),
    ),
  ),
  evaluate: route.models.evaluate.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Evaluation', (job) =>
      evaluateVersion(workbench.engines.compute, workbench.project, input.version, job),
    ),
  ),
  approve: route.models.approve.handler(({ context, input }) =>
    approve(context.workbench.project, input.version, input),
  ),
  reject: route.models.reject.handler(({ context, input }) => reject(context.workbench.project, input.version, input)),
  rollback: route.models.rollback.handler(
    ({ context, input }) => void rollBack(context.workbench.project, input.version, input),
  ),
  exportFile: route.models.exportFile.handler(({ context, input }) =>
    exportModel(context.workbench.project, input.version, input.path),
  ),
  importFile: route.models.importFile.handler(({ context: { workbench }, input }) => {
    const { project, engines, jobs } = workbench;
    return jobs.run('Model import', async (job) =>
      summaryOf(project, await importModel(engines.compute, project, input.path, job)),
    );
  }),
  history: route.models.history.handler(({ context, input }) => context.workbench.project.history.latest(input.limit)),
};

import { UPDATE_JOB } from '../../../src-preload/shared/constants.ts';
import { approveReviewed, reject, rollBack } from '../../workflows/models/decide.ts';
import { evaluateVersion } from '../../workflows/review/evaluate.ts';
import { featureMapOf } from '../../workflows/review/feature-map.ts';
import { exportModel, importModel } from '../../workflows/models/hand-over.ts';
import { describeMethods } from '../../workflows/models/methods.ts';
import { saveReport } from '../../workflows/reports/save.ts';
import { listVersions, reviewOf, summaryOf } from '../../workflows/review/review.ts';
import { fitMapsFor } from '../../workflows/scattering/cache.ts';
import { proposeThreshold, tradeOffOf } from '../../workflows/review/threshold.ts';
import { describePlan, planUpdate } from '../../workflows/models/update-plan.ts';
import { runUpdate } from '../../workflows/models/update.ts';
import { route } from './base.ts';

export const updates = {
  methods: route.updates.methods.handler(() => describeMethods()),
  plan: route.updates.plan.handler(({ context, input }) => describePlan(planUpdate(context.workbench.project, input))),
  run: route.updates.run.handler(({ context: { workbench }, input }) => {
    const { project, engines, jobs } = workbench;
    return jobs.run(UPDATE_JOB, async (job) => {
      const plan = planUpdate(project, input);
      await fitMapsFor(engines.workers, project, plan, job);
      return summaryOf(project, await runUpdate(engines.compute, project, plan, job));
    });
  }),
};

export const models = {
  list: route.models.list.handler(({ context, input }) => listVersions(context.workbench.project, input?.state)),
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
  tradeOff: route.models.tradeOff.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Trying thresholds', (job) =>
      tradeOffOf(workbench.engines.compute, workbench.project, input.version, job),
    ),
  ),
  setThreshold: route.models.setThreshold.handler(({ context: { workbench }, input: { version, threshold } }) => {
    const { project, engines, jobs } = workbench;
    return jobs.run('Threshold', async (job) =>
      summaryOf(project, await proposeThreshold(engines.compute, project, version, threshold, job)),
    );
  }),
  approve: route.models.approve.handler(({ context, input }) =>
    approveReviewed(context.workbench.project, input.version, input.seen, input),
  ),
  reject: route.models.reject.handler(({ context, input }) => reject(context.workbench.project, input.version, input)),
  rollback: route.models.rollback.handler(
    ({ context, input }) => void rollBack(context.workbench.project, input.version, input),
  ),
  exportFile: route.models.exportFile.handler(({ context, input }) =>
    exportModel(context.workbench.project, input.version, input.path),
  ),
  saveReport: route.models.saveReport.handler(({ context, input: { version, format, path } }) =>
    saveReport(context.workbench.project, version, format, path),
  ),
  importFile: route.models.importFile.handler(({ context: { workbench }, input }) => {
    const { project, engines, jobs } = workbench;
    return jobs.run('Model import', async (job) =>
      summaryOf(project, await importModel(engines.compute, project, input.path, job)),
    );
  }),
  history: route.models.history.handler(({ context, input }) => context.workbench.project.history.latest(input.limit)),
};

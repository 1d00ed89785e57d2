import { UPDATE_JOB } from '../../../src-preload/shared/constants.ts';
import { UserError } from '../../errors.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { evaluateDetector } from '../../workflows/detector/evaluate.ts';
import { groupChips } from '../../workflows/labels/group-chips.ts';
import { reject, rollBack } from '../../workflows/models/decide.ts';
import { adviceOn } from '../../workflows/review/advise.ts';
import { evaluateVersion } from '../../workflows/review/evaluate.ts';
import { featureMapOf } from '../../workflows/review/feature-map.ts';
import { exportModel, importModel } from '../../workflows/models/hand-over.ts';
import { describeMethods } from '../../workflows/models/methods.ts';
import { saveReport } from '../../workflows/reports/save.ts';
import { recallChanges, summaryOf } from '../../workflows/review/review.ts';
import { proposeThreshold, tradeOffOf } from '../../workflows/review/threshold.ts';
import { update } from '../../workflows/models/update.ts';
import type { Workbench } from '../../workflows/workbench.ts';
import { route } from './base.ts';

/** Runs a job that measures a model, for which every chip must have its group. */
function measuring<Result>(
  { project, engines, jobs }: Workbench,
  title: string,
  work: (compute: Compute, project: Project, job: Job) => Promise<Result>,
): Promise<Result> {
  return jobs.run(title, async (job) => {
    await groupChips(engines.workers, project, job);
    return work(engines.compute, project, job);
  });
}

export const updates = {
  methods: route.updates.methods.handler(() => describeMethods()),
  plan: route.updates.plan.handler(({ context: { workbench }, input }) =>
    workbench.bulk.task('plan')(workbench.project, input),
  ),
  run: route.updates.run.handler(({ context: { workbench }, input }) => {
    if (workbench.jobs.running.some(({ title }) => title === UPDATE_JOB))
      throw new UserError('An update is running already. Wait for it, or cancel it.');
    return measuring(workbench, UPDATE_JOB, async (_, project, job) =>
      summaryOf(project, await update(workbench.engines, project, input, job)),
    );
  }),
};

export const models = {
  list: route.models.list.handler(({ context: { workbench }, input }) =>
    workbench.bulk.task('listVersions')(workbench.project, input?.state),
  ),
  recallChanges: route.models.recallChanges.handler(({ context }) => recallChanges(context.workbench.project)),
  review: route.models.review.handler(({ context: { workbench }, input }) =>
    workbench.bulk.task('reviewOf')(workbench.project, input.version),
  ),
  advice: route.models.advice.handler(({ context: { workbench }, input }) =>
    adviceOn(workbench.engines, workbench.project, input.ids),
  ),
  featureMap: route.models.featureMap.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Map of features', (job) =>
      featureMapOf(workbench.engines, workbench.project, input.version, job),
    ),
  ),
  evaluate: route.models.evaluate.handler(({ context, input }) =>
    measuring(context.workbench, 'Evaluation', async (compute, project, job) => {
      await evaluateVersion(compute, project, input.version, job);
      await evaluateDetector(context.workbench.engines, project, input.version, job);
    }),
  ),
  tradeOff: route.models.tradeOff.handler(({ context, input }) => tradeOffOf(context.workbench.project, input.version)),
  setThreshold: route.models.setThreshold.handler(({ context, input: { version, threshold } }) =>
    measuring(context.workbench, 'Threshold', async (compute, project, job) =>
      summaryOf(project, await proposeThreshold(compute, project, version, threshold, job)),
    ),
  ),
  approve: route.models.approve.handler(({ context: { workbench }, input }) =>
    workbench.bulk.task('approveReviewed')(workbench.project, input.version, input.seen, input),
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
  importFile: route.models.importFile.handler(({ context, input }) =>
    measuring(context.workbench, 'Model import', async (compute, project, job) => {
      const version = await importModel(compute, project, input.path, job);
      await evaluateDetector(context.workbench.engines, project, version, job);
      return summaryOf(project, version);
    }),
  ),
  history: route.models.history.handler(({ context, input }) => context.workbench.project.history.latest(input.limit)),
};

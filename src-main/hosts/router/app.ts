import { UserError } from '../../errors.ts';
import { examine } from '../../workflows/system/doctor.ts';
import { listFolder, recentProjects } from '../../workflows/system/files.ts';
import { runImport } from '../../workflows/imports/import.ts';
import { previewImport } from '../../workflows/imports/preview.ts';
import { groupChips, GROUPING_JOB } from '../../workflows/labels/group-chips.ts';
import { backUp, checkProject } from '../../workflows/system/safekeeping.ts';
import { route } from './base.ts';

export const app = {
  doctor: route.app.doctor.handler(({ context }) => examine(context.workbench.engines.compute)),
  status: route.app.status.handler(({ context }) => context.workbench.status()),
  watch: route.app.watch.handler(({ context, signal }) => context.workbench.watch(signal)),
  cancel: route.app.cancel.handler(({ context, input }) => context.workbench.jobs.cancel(input.jobId)),
  menu: route.app.menu.handler(async function* ({ context, signal }) {
    yield* context.desktop?.menuCommands(signal) ?? [];
  }),
  pickPaths: route.app.pickPaths.handler(({ context, input }) => context.desktop?.pickPaths(input) ?? null),
  listFolder: route.app.listFolder.handler(({ input }) => listFolder(input.path, input.products)),
};

export const projects = {
  recent: route.projects.recent.handler(() => recentProjects()),
  open: route.projects.open.handler(({ context, input }) => context.workbench.open(input.path)),
  create: route.projects.create.handler(({ context, input }) => context.workbench.create(input.path)),
  close: route.projects.close.handler(({ context }) => context.workbench.close()),
  check: route.projects.check.handler(({ context: { workbench } }) => {
    // Its last step holds the file, so that no job could save.
    const [other] = workbench.jobs.running;
    if (other) throw new UserError(`Wait for “${other.title}” to finish, or cancel it.`);
    return workbench.jobs.run('Check', (job) => checkProject(workbench.engines.workers, workbench.project, job));
  }),
  backUp: route.projects.backUp.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run('Backup', (job) => backUp(workbench.engines.workers, workbench.project, input.path, job)),
  ),
};

export const imports = {
  list: route.imports.list.handler(({ context }) => context.workbench.project.search.imports()),
  preview: route.imports.preview.handler(({ context, input, signal }) =>
    previewImport(context.workbench.engines.workers, context.workbench.projectIfOpen, input, signal),
  ),
  run: route.imports.run.handler(async ({ context: { workbench }, input }) => {
    const { project, engines, jobs, bulk } = workbench;
    const result = await jobs.run('Import', (job) =>
      runImport(engines.workers, project, input, job, bulk.task('finishImport')),
    );
    // The analyst need not wait. If it is cancelled or fails, the next update does it, and reports why.
    jobs.run(GROUPING_JOB, (job) => groupChips(engines.workers, project, job)).catch(() => undefined);
    return result;
  }),
};

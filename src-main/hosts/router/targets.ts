import { UserError } from '../../errors.ts';
import { UNWATCHED } from '../../jobs/job.ts';
import { eraseRemoved } from '../../workflows/labels/erase.ts';
import { changeTargets, CUT_BATCH, drawTarget, moveTarget } from '../../workflows/scenes/targets.ts';
import { route } from './base.ts';

export const targets = {
  change: route.targets.change.handler(({ context: { workbench }, input: { ids, command } }) =>
    workbench.inTurn((project) =>
      ids.length <= CUT_BATCH
        ? changeTargets(workbench.promptEngines, project, ids, command, UNWATCHED)
        : workbench.jobs.run('Labelling', (job) =>
            changeTargets(workbench.engines, project, ids, command, job, workbench.bulk.task('applyCommand')),
          ),
    ),
  ),
  draw: route.targets.draw.handler(({ context: { workbench }, input }) =>
    workbench.inTurn((project) => drawTarget(workbench.promptEngines, project, input)),
  ),
  move: route.targets.move.handler(({ context: { workbench }, input }) =>
    workbench.inTurn((project) => moveTarget(workbench.viewer.workers, project, input.id, input)),
  ),
  undo: route.targets.undo.handler(({ context: { workbench }, input }) =>
    workbench.inTurn((project) => workbench.bulk.task('takeStep')(project, 'undo', input?.step)),
  ),
  redo: route.targets.redo.handler(({ context: { workbench } }) =>
    workbench.inTurn((project) => workbench.bulk.task('takeStep')(project, 'redo')),
  ),
  erasable: route.targets.erasable.handler(({ context }) => context.workbench.project.chips.spareCount()),
  erase: route.targets.erase.handler(({ context: { workbench } }) =>
    workbench.inTurn((project) => {
      // A job may be reading a chip that was removed after it began, or storing one that no target has yet.
      const busy = workbench.jobs.running.at(0);
      if (busy)
        throw new UserError(`Nothing can be erased during other work (${busy.title}). Wait for it, or cancel it.`);
      return workbench.jobs.run('Erasing', (job) => eraseRemoved(project, job));
    }),
  ),
};

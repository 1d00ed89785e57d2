// Work on the store that is one transaction or one consistent reading, and so cannot be cut into turns.
import type { UpdateRequest } from '../../../src-preload/contract/models.ts';
import type { Project } from '../../store/project.ts';
import { finishImport } from '../imports/finish.ts';
import { editClass } from '../labels/classes.ts';
import { applyCommand } from '../labels/commands.ts';
import { takeStep } from '../labels/steps.ts';
import { approveReviewed } from '../models/decide.ts';
import { describePlan, planUpdate } from '../models/update-plan.ts';
import { listVersions, reviewOf } from '../review/review.ts';

/** So many targets are changed, or read, in about 20 ms. */
const MANY = { changed: 2_000, read: 8_000 };

export interface BulkTask<Args extends unknown[], Result> {
  /** Its arguments and its result must survive structured cloning. */
  run: (project: Project, ...args: Args) => Result;
  isLarge: (project: Project, args: Args) => boolean;
}

const task = <Args extends unknown[], Result>(
  run: BulkTask<Args, Result>['run'],
  isLarge: BulkTask<NoInfer<Args>, Result>['isLarge'] = ({ targets }) => targets.lastId() > MANY.read,
): BulkTask<Args, Result> => ({ run, isLarge });

export const bulkTasks = {
  applyCommand: task(applyCommand, (_, [ids]) => ids.length > MANY.changed),
  takeStep: task(
    takeStep,
    ({ steps }, [direction]) => steps.targetIds(steps.next(direction)?.id ?? 0).length > MANY.changed,
  ),
  finishImport: task(
    finishImport,
    (_, [{ stagedCount, twinPatches }]) => stagedCount + twinPatches.length > MANY.changed,
  ),
  editClass: task(
    editClass,
    ({ classes }, [{ id, geometry, mergeInto }]) =>
      (geometry ?? mergeInto) !== undefined && classes.chipCount(id) > MANY.changed,
  ),
  plan: task((project, request: UpdateRequest) => describePlan(planUpdate(project, request))),
  listVersions: task(listVersions),
  reviewOf: task(reviewOf),
  approveReviewed: task(approveReviewed),
};

export type BulkName = keyof typeof bulkTasks;
export type BulkArgs<Name extends BulkName> = (typeof bulkTasks)[Name]['run'] extends (
  project: Project,
  ...args: infer Args
) => unknown
  ? Args
  : never;
export type BulkResult<Name extends BulkName> = ReturnType<(typeof bulkTasks)[Name]['run']>;

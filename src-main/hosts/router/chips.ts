import { editClass } from '../../workflows/labels/classes.ts';
import {
  acceptAnswers,
  confirmLabels,
  labelChips,
  markChips,
  removeChips,
  setRoles,
  stepLabels,
} from '../../workflows/labels/label.ts';
import { detailsOf, explainChip, thumbnailOf } from '../../workflows/labels/view-chips.ts';
import { route } from './base.ts';

export const chips = {
  list: route.chips.list.handler(({ context, input }) => context.workbench.project.search.ids(input)),
  counts: route.chips.counts.handler(({ context }) => context.workbench.project.search.counts()),
  summaries: route.chips.summaries.handler(({ context, input }) =>
    context.workbench.project.search.summaries(input.ids),
  ),
  thumbnails: route.chips.thumbnails.handler(({ context, input }) =>
    input.ids.map((id) => thumbnailOf(context.workbench.project.chips.read(id))),
  ),
  details: route.chips.details.handler(({ context, input }) => detailsOf(context.workbench.project, input.id)),
  explain: route.chips.explain.handler(({ context: { workbench }, input }) =>
    explainChip(workbench.engines.compute, workbench.project, input.id),
  ),
  label: route.chips.label.handler(({ context, input }) =>
    labelChips(context.workbench.project, input.ids, input.name),
  ),
  accept: route.chips.accept.handler(({ context, input }) => acceptAnswers(context.workbench.project, input.ids)),
  mark: route.chips.mark.handler(({ context, input }) => markChips(context.workbench.project, input.ids, input.mark)),
  confirm: route.chips.confirm.handler(({ context, input }) => confirmLabels(context.workbench.project, input.ids)),
  setRole: route.chips.setRole.handler(({ context, input }) =>
    setRoles(context.workbench.project, input.ids, input.role),
  ),
  remove: route.chips.remove.handler(({ context, input }) => removeChips(context.workbench.project, input.ids)),
  undo: route.chips.undo.handler(({ context }) => stepLabels(context.workbench.project, 'undo')),
  redo: route.chips.redo.handler(({ context }) => stepLabels(context.workbench.project, 'redo')),
};

export const classes = {
  list: route.classes.list.handler(({ context }) => context.workbench.project.classes.inUse()),
  edit: route.classes.edit.handler(({ context, input }) => editClass(context.workbench.project, input)),
};

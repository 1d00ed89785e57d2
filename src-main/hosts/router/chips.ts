import { detailsOf, explainChip, thumbnailOf } from '../../workflows/labels/view-chips.ts';
import { route } from './base.ts';

export const chips = {
  list: route.chips.list.handler(({ context, input }) => context.workbench.project.search.ids(input)),
  counts: route.chips.counts.handler(({ context }) => context.workbench.project.search.counts()),
  summaries: route.chips.summaries.handler(({ context, input }) =>
    context.workbench.project.search.summaries(input.ids, input.evaluationId),
  ),
  thumbnails: route.chips.thumbnails.handler(({ context, input }) =>
    input.ids.map((id) => thumbnailOf(context.workbench.project.chips.read(id))),
  ),
  details: route.chips.details.handler(({ context, input }) =>
    detailsOf(context.workbench.project, input.id, input.evaluationId),
  ),
  explain: route.chips.explain.handler(({ context: { workbench }, input }) =>
    explainChip(workbench.engines.compute, workbench.project, input.id, input.evaluationId),
  ),
};

export const classes = {
  list: route.classes.list.handler(({ context }) => context.workbench.project.classes.inUse()),
  edit: route.classes.edit.handler(({ context: { workbench }, input }) =>
    workbench.inTurn((project) => workbench.bulk.task('editClass')(project, input)),
  ),
};

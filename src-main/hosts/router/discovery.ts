import { discover, findSimilar, type AsJob } from '../../workflows/discovery/discover.ts';
import type { Workbench } from '../../workflows/workbench.ts';
import { route } from './base.ts';

const asJobOf =
  ({ jobs }: Workbench): AsJob =>
  (work) =>
    jobs.run('Discovery', work);

export const discovery = {
  groups: route.discovery.groups.handler(({ context: { workbench }, input }) =>
    discover(workbench.engines, workbench.project, asJobOf(workbench), input.breadth),
  ),
  similar: route.discovery.similar.handler(({ context: { workbench }, input }) =>
    findSimilar(workbench.engines, workbench.project, asJobOf(workbench), input.ids),
  ),
};

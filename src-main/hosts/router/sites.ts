import { DETECTION_JOB } from '../../../src-preload/shared/constants.ts';
import { queueSearch, searchScenes, searchState } from '../../workflows/scenes/search-many.ts';
import { comparePasses } from '../../workflows/sites/compare.ts';
import { gridInSite } from '../../workflows/sites/grids.ts';
import { placeInSite, renameSite } from '../../workflows/sites/membership.ts';
import { siteOffers } from '../../workflows/sites/offers.ts';
import { siteOverview } from '../../workflows/sites/overview.ts';
import { route } from './base.ts';

export const sites = {
  list: route.sites.list.handler(({ context }) => context.workbench.project.sites.list()),
  offers: route.sites.offers.handler(({ context }) => siteOffers(context.workbench.project)),
  overview: route.sites.overview.handler(({ context, input }) => siteOverview(context.workbench.project, input.id)),
  compare: route.sites.compare.handler(async ({ context: { workbench }, input: { fromId, toId } }) => ({
    ...(await comparePasses(workbench.viewer.workers, workbench.project, fromId, toId)),
    confirmedIds: workbench.project.passes.confirmedIds([fromId, toId]),
  })),
  grid: route.sites.grid.handler(({ context, input }) => gridInSite(context.workbench.project, input.sceneId)),
  place: route.sites.place.handler(({ context, input: { sceneIds, ...wanted } }) =>
    context.workbench.inTurn((project) => placeInSite(project, sceneIds, wanted)),
  ),
  rename: route.sites.rename.handler(({ context, input }) =>
    context.workbench.inTurn((project) => renameSite(project, input.id, input.name)),
  ),
};

export const searches = {
  state: route.searches.state.handler(({ context, input }) => searchState(context.workbench.project, input.sceneIds)),
  run: route.searches.run.handler(({ context: { workbench }, input }) =>
    workbench.jobs.run(
      DETECTION_JOB,
      workbench.afterEstimates((engines, project, job) => searchScenes(engines, project, input, job)),
    ),
  ),
  abandon: route.searches.abandon.handler(({ context, input }) =>
    queueSearch(context.workbench.project, input.sceneIds, null),
  ),
};

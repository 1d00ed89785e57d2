// The contract's implementation, which both interactive hosts serve. Each handler is one call into the workflows.
import { RequestHeadersPlugin } from '@orpc/server/plugins';
import { app, imports, projects } from './app.ts';
import { areas } from './areas.ts';
import { checkProject, explainFailures, explainInput, route, type Context } from './base.ts';
import { chips, classes } from './chips.ts';
import { discovery } from './discovery.ts';
import { geometry } from './geometry.ts';
import { labels } from './labels.ts';
import { models, updates } from './models.ts';
import { demo, scatterers } from './scatterers.ts';
import { detections, scenes } from './scenes.ts';
import { targetList } from './target-list.ts';
import { searches, sites } from './sites.ts';
import { targets } from './targets.ts';

export const router = route.router({
  app,
  projects,
  imports,
  scenes,
  areas,
  detections,
  searches,
  sites,
  geometry,
  targets,
  targetList,
  chips,
  classes,
  labels,
  discovery,
  updates,
  models,
  scatterers,
  demo,
});

export const handlerOptions = {
  plugins: [new RequestHeadersPlugin<Context>()],
  clientInterceptors: [explainFailures, explainInput, checkProject],
};

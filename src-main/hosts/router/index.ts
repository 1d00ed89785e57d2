// The contract's implementation, which both interactive hosts serve. Each handler is one call into the workflows.
import { app, imports, projects } from './app.ts';
import { explainFailures, route } from './base.ts';
import { chips, classes } from './chips.ts';
import { discovery } from './discovery.ts';
import { labels } from './labels.ts';
import { models, updates } from './models.ts';
import { demo, scatterers } from './scatterers.ts';
import { detections, scenes } from './scenes.ts';

export const router = route.router({
  app,
  projects,
  imports,
  scenes,
  detections,
  chips,
  classes,
  labels,
  discovery,
  updates,
  models,
  scatterers,
  demo,
});

export const handlerOptions = { clientInterceptors: [explainFailures] };

// Every call that the interface can make. Inputs and outputs are checked against these schemas at run time.
import type { ContractRouterClient } from '@orpc/contract';
import { app, projects } from './app.ts';
import { areas } from './areas.ts';
import { chips, classes } from './chips.ts';
import { discovery } from './discovery.ts';
import { geometry } from './geometry.ts';
import { imports } from './imports.ts';
import { labels } from './labels.ts';
import { models, updates } from './models.ts';
import { demo, scatterers } from './scatterers.ts';
import { detections, scenes } from './scenes.ts';
import { targetList } from './target-list.ts';
import { searches, sites } from './sites.ts';
import { targets } from './targets.ts';

export const contract = {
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
};

export type Api = ContractRouterClient<typeof contract>;

import { randomUUID } from 'node:crypto';
import { methods } from '../../src-main/recognition/methods.ts';

export const stored = (method, data) => ({ id: randomUUID(), revision: methods[method].revision, data });

/** Class models of the present revision, as a method's scorer takes them. */
export const loadedModel = (method, classes, settings, shared?) => ({
  revision: methods[method].revision,
  settings,
  classes: classes.map((data) => ({ learned: stored(method, data) })),
  shared: shared && stored(method, shared),
});

/** In the compute process, with no project. */
export function learnOneClass(compute, method, settings, chips, job?) {
  const classes = [{ learned: { name: 'A', chips: [...chips.keys()] } }];
  const order = { method, revision: methods[method]?.revision, settings, classes };
  return compute.run('learn', order, job, { chips: (ids) => ids.map((id) => chips[id]) });
}

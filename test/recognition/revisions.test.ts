// What each method learns and scores is fixed by its revision. If the golden scores fail, either undo the change, or
// raise the method's revision, keep its earlier scoring, and add the new scores to golden-scores.json under the new number.
import { decode } from 'cbor-x';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { nextModel } from '../../src-main/recognition/life-cycle.ts';
import { completeSettings, methods } from '../../src-main/recognition/methods.ts';
import { readModelFile } from '../../src-main/recognition/model-file.ts';
import { Classifier, liveModel } from '../../src-main/workflows/models/classifier.ts';
import { approve } from '../../src-main/workflows/models/decide.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { proposeThreshold } from '../../src-main/workflows/review/threshold.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { near, PROBES } from '../support/probes.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';
import golden from './golden-scores.json' with { type: 'json' };

const compute = new Compute();
afterAll(() => compute.close());

/** Training a network rounds differently on each processor, so a stored one is used. */
async function storedNetwork() {
  const { shared } = await readModelFile(join(import.meta.dirname, '../fixtures/format-1/fused.trimodel'));
  return decode(shared.data());
}

test.each(Object.keys(methods))('%s gives the golden scores of its revision', async (method) => {
  const { revision, load } = methods[method];
  const recogniser = await load();
  const classes = [12, 3].map((count, target) => ({ learned: { name: 'A', chips: generatedChips(target, count) } }));
  const update = { revision, settings: completeSettings(method), seed: 1, classes };
  const { model } = await nextModel(recogniser, update, { read: (chips) => chips, trainShared: storedNetwork });
  const scorer = recogniser.scorer(model);
  onTestFinished(() => scorer.dispose());
  const scores = scorer.predict(PROBES).map(({ best, known, probabilities }) => [best, known, probabilities[best]]);
  const rounded = JSON.stringify(scores.map((row) => row.map((value) => +value.toFixed(5))));
  expect(scores, `"${revision}": ${rounded}`).toEqual(near(golden[method][revision] ?? []));
});

function withRevision(revision) {
  const before = methods.dictionary.revision;
  onTestFinished(() => void (methods.dictionary.revision = before));
  methods.dictionary.revision = revision;
}

async function exportedModel(names) {
  using project = newProject();
  names.forEach((name, target) => addChips(project, name, generatedChips(target, 4), 'train'));
  const path = join(scratchFolder(), 'm.trimodel');
  await exportModel(project, await updateAndApprove(compute, project, { method: 'dictionary' }), path);
  return path;
}

test('a new revision learns a class again where its chips are at hand, and keeps the others as they are', async () => {
  using project = newProject();
  approve(project, await importModel(compute, project, await exportedModel(['A', 'B']), UNWATCHED), {});
  addChips(project, 'B', generatedChips(1, 4), 'train');
  addChips(project, 'C', generatedChips(2, 4), 'train');
  await updateAndApprove(compute, project);
  expect(planUpdate(project, {}).obstacle).toMatch(/Nothing has changed/);
  const waiting = await proposeThreshold(compute, project, project.versions.live().version, 0.1, UNWATCHED);

  withRevision(7);
  const { classes, warnings } = planUpdate(project, {});
  expect(classes.map(({ change }) => change)).toEqual(['unchanged', 'changed', 'changed']);
  expect(warnings).toContain('The method has a new revision, so 2 classes are learned again.');
  expect(reviewOf(project, waiting).outdated).toBe('It was learned by an earlier revision of dictionary.');
  const path = join(scratchFolder(), 'mixed.trimodel');
  await exportModel(project, await updateAndApprove(compute, project), path);
  for (const { revision, classes } of [liveModel(project), await readModelFile(path)])
    expect([revision, ...classes.map(({ learned }) => learned.revision)]).toEqual([7, 1, 7, 7]);

  methods.dictionary.revision = 6;
  await expect(readModelFile(path)).rejects.toThrow(/later revision of dictionary.*Update Trihedral/);
  expect(() => new Classifier(compute, liveModel(project))).toThrow(/later revision/);
});

import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { methods } from '../../src-main/recognition/methods.ts';
import { readModelFile } from '../../src-main/recognition/model-file.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { applyCommand } from '../../src-main/workflows/labels/commands.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { detailsOf } from '../../src-main/workflows/labels/view-chips.ts';
import { liveModel } from '../../src-main/workflows/models/classifier.ts';
import { approve } from '../../src-main/workflows/models/decide.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { describePlan, planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { changeTargets } from '../../src-main/workflows/scenes/targets.ts';
import { writeSpeckledScene } from '../detection/scenes.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, labelChips, markChips, newProject, update, updateAndApprove } from '../support/projects.ts';

const engines = new Engines();
const { compute } = engines;
afterAll(() => engines[Symbol.asyncDispose]());

/** The life cycle carries negative examples alike for any method that asks for them, and this one is the quickest. */
async function liveProject() {
  methods.dictionary.usesNegatives = true;
  onTestFinished(() => void delete methods.dictionary.usesNegatives);
  const project = newProject();
  ['A', 'B'].forEach((name, target) => addChips(project, name, generatedChips(target, 4), 'train'));
  await updateAndApprove(compute, project, { method: 'dictionary' });
  return project;
}

/** Gives each chip an answer of the live model: the name of its best class, `known`, and whether it is "possibly". */
function answer(project, ids, ...answers) {
  const predictions = answers.map(([name, known, possibly], index) => ({
    ...{ chipId: ids[index], bestId: project.classes.find(name), known, confidence: 1, possibly },
  }));
  project.transaction(() => project.predictions.save(project.versions.live().version, predictions));
}

const countsIn = ({ classes, background }) =>
  [...classes.map((one) => one.negatives), background].map((one) => one?.chipHashes.length);

test('"possibly" comes first in the queue, is never accepted, and teaches once it is confirmed', async () => {
  using project = await liveProject();
  const ids = addChips(project, null, generatedChips(2, 4));
  answer(project, ids, ['A', 1], ['A', -3], ['B', -2, true], ['B', -1, true]);
  expect(project.search.ids({ view: 'triage' })).toEqual([ids[3], ids[2], ids[1], ids[0]]);
  expect(project.search.summaries([ids[3]])[0].answer).toMatchObject({ label: null, possibly: 'B' });
  expect(applyCommand(project, ids.slice(2), { kind: 'accept' }).ids).toEqual([]);

  expect(applyCommand(project, ids, { kind: 'affirm' }).text).toMatch(/2 chips as B.*2 have no "possibly"/);
  expect(project.search.summaries(ids.slice(2))).toMatchObject(Array(2).fill({ how: 'manual', role: 'train' }));
  expect(describePlan(planUpdate(project, {})).classes[1]).toMatchObject({ change: 'changed', train: 6 });
});

test('a class that is ruled out is offered no more, until that is undone', async () => {
  using project = await liveProject();
  const ids = addChips(project, null, generatedChips(2, 3));
  answer(project, ids, ['A', 1], ['B', -1, true], ['A', -3]);
  expect(applyCommand(project, ids, { kind: 'rule-out' }).text).toMatch(/2 chips as not A or B.*1 has nothing/);
  const offers = () => project.search.summaries(ids).map(({ answer }) => answer.label ?? answer.possibly);
  expect(offers()).toEqual([null, null, null]);
  expect(detailsOf(project, ids[1])).toMatchObject({ decision: 'open', ruledOut: ['B'] });
  expect(applyCommand(project, ids, { kind: 'accept' }).ids).toEqual([]);
  takeStep(project, 'undo');
  expect(offers()).toEqual(['A', 'B', null]);
  expect(() => applyCommand(project, ids, { kind: 'rule-out', name: 'Z' })).toThrow(/no class named Z/);
});

test('negative examples are learned apart from every class, travel in a model file, and go with their marks', async () => {
  using project = await liveProject();
  const before = liveModel(project).classes.map(({ learned }) => learned.hash);
  const [ground, others] = [null, 2].map((target) => addChips(project, null, generatedChips(target, 3)));
  markChips(project, ground, 'not-target');
  applyCommand(project, others, { kind: 'rule-out', name: 'B' });
  expect(describePlan(planUpdate(project, {}))).toMatchObject({
    classes: [{ change: 'unchanged' }, { change: 'changed', ruledOut: 3 }],
    notTargets: { chips: 3, changed: true },
  });
  const version = await update(compute, project);
  expect(reviewOf(project, version)).toMatchObject({ outdated: null, summary: { classes: ['A', 'B'] } });
  markChips(project, ground.slice(2), 'unsure');
  expect(reviewOf(project, version).outdated).toMatch(/have changed/);
  takeStep(project, 'undo');
  approve(project, version, {});
  expect(liveModel(project).classes.map(({ learned }) => learned.hash)).toEqual(before);
  expect(countsIn(liveModel(project))).toEqual([undefined, 3, 3]);
  expect(planUpdate(project, {}).obstacle).toMatch(/Nothing has changed/);

  const path = join(scratchFolder(), 'm.trimodel');
  await exportModel(project, version, path);
  using other = newProject();
  approve(other, await importModel(compute, other, path, UNWATCHED), {});
  markChips(other, addChips(other, null, generatedChips(null, 2, { seed: 2 })), 'not-target');
  await updateAndApprove(compute, other);
  expect(countsIn(liveModel(other))).toEqual([undefined, 3, 5]);

  labelChips(project, ground, null);
  labelChips(project, others, 'C');
  await updateAndApprove(compute, project);
  expect(countsIn(liveModel(project))).toEqual(Array(4).fill(undefined));
});

test('a blank class is named, and blank negative examples neither stop an update nor leave it out of date', async () => {
  using project = newProject();
  addChips(project, 'A', generatedChips(0, 4), 'train');
  const blank = (value) => ({ width: 64, height: 64, values: new Uint8Array(64 * 64).fill(value), geometry: {} });
  markChips(project, addChips(project, null, [blank(1)]), 'not-target');
  const version = await update(compute, project);
  expect(reviewOf(project, version).outdated).toBeNull();
  approve(project, version, {});
  expect(planUpdate(project, {}).obstacle).toMatch(/Nothing has changed/);
  const path = join(scratchFolder(), 'm.trimodel');
  await exportModel(project, version, path);
  expect((await readModelFile(path)).background.chipHashes).toHaveLength(1);

  addChips(project, 'Void', [blank(2)], 'train');
  await expect(update(compute, project)).rejects.toThrow(/^Void cannot be learned.*blank/);
});

test('a dismissed detection is kept to learn from only if the model took it for a target', async () => {
  using project = await liveProject();
  const boxes = [40, 140].map((x) => [x, 60, x + 30, 80]);
  const path = join(scratchFolder(), 'scene.tif');
  writeSpeckledScene(path, 220, 160, boxes);
  const [sceneId] = (await addScenes(engines.workers, project, { paths: [path] }, UNWATCHED)).ids;
  const found = boxes.map((box) => ({ box, strength: 10 }));
  const ids = project.transaction(() =>
    project.sceneTargets.addDetections(project.scenes.get(sceneId), found, new Set()),
  );
  answer(project, ids, ['A', 1], ['A', -1]);
  await changeTargets(engines, project, ids, { kind: 'mark', decision: 'not-target' }, UNWATCHED);
  expect(project.labels.negatives()).toMatchObject([{ id: ids[0], notClassId: null }]);
});

import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { applyCommand } from '../../src-main/workflows/labels/commands.ts';
import { explainChip } from '../../src-main/workflows/labels/view-chips.ts';
import { editClass } from '../../src-main/workflows/labels/classes.ts';
import { Classifier, liveModel, scoreUnseenChips } from '../../src-main/workflows/models/classifier.ts';
import { approve, rollBack } from '../../src-main/workflows/models/decide.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';
import {
  addChips,
  confirmLabels,
  labelChips,
  markChips,
  newProject,
  setRoles,
  update,
  updateAndApprove,
} from '../support/projects.ts';

const compute = new Compute();
afterAll(() => compute.close());

const [A, B, C, D] = [1, 2, 3, 4];

async function liveProject() {
  const project = newProject();
  const ids = ['A', 'B', 'C'].map((name, target) => addChips(project, name, generatedChips(target, 25)));
  await updateAndApprove(compute, project);
  return { project, ids };
}

/** It has the model of A, B and C, and none of their chips. */
async function receivingProject() {
  const path = join(scratchFolder(), 'm.trimodel');
  await exportModel((await liveProject()).project, 1, path);
  const project = newProject();
  approve(project, await importModel(compute, project, path, UNWATCHED), {});
  return project;
}

const changesIn = (project) =>
  Object.fromEntries(planUpdate(project, {}).classes.map(({ name, change }) => [name, change]));

async function answersIn(project, targets) {
  const chips = targets.flatMap((target) => generatedChips(target, 1, { seed: 9 }));
  return (await new Classifier(compute, liveModel(project)).answers(chips)).map(({ label }) => label);
}

test('a merged class is learned as part of the other, while the old version still tells them apart', async () => {
  const { project, ids } = await liveProject();
  const roles = () => project.targets.read(ids[0], ['role']).map(({ role }) => role);
  const before = roles();
  editClass(project, { id: A, mergeInto: B });
  expect(roles()).toEqual(before);
  expect(changesIn(project)).toEqual({ A: 'removed', B: 'changed', C: 'unchanged' });
  await scoreUnseenChips(compute, project, UNWATCHED);
  expect(project.search.ids({ view: 'disagreeing' })).toEqual([]);
  expect(project.chips.record(addChips(project, 'A', generatedChips(0, 1, { seed: 5 }))[0]).classId).toBe(B);

  await updateAndApprove(compute, project);
  expect(await answersIn(project, [0, 1, 2])).toEqual(['B', 'B', 'C']);
  editClass(project, { id: B, name: 'A' });
  rollBack(project, 1, {});
  expect(await answersIn(project, [0, 1, 2])).toEqual(['A (former)', 'A', 'C']);
});

test('a retired class keeps its labels and leaves the next model, and comes back when it is restored', async () => {
  const { project } = await liveProject();
  editClass(project, { id: C, retired: true });
  expect(planUpdate(project, {}).warnings).toContain('C is retired, and will be taken out of the model.');
  await updateAndApprove(compute, project);
  expect(liveModel(project).classes.map(({ name }) => name)).toEqual(['A', 'B']);
  expect(project.search.ids({ classId: C })).toHaveLength(25);
  editClass(project, { id: C, retired: false });
  expect(changesIn(project)).toEqual({ A: 'unchanged', B: 'unchanged', C: 'added' });
});

test('classes from a model file can be retired and merged without their chips, unless that would forget one', async () => {
  using project = await receivingProject();
  expect(() => editClass(project, { id: A, mergeInto: B })).toThrow(/one would be forgotten/);
  editClass(project, { id: C, retired: true });
  addChips(project, 'D', generatedChips(3, 25));
  editClass(project, { id: A, mergeInto: D });
  expect(changesIn(project)).toEqual({ A: 'removed', B: 'unchanged', C: 'removed', D: 'added' });
  await updateAndApprove(compute, project);
  expect(await answersIn(project, [0, 1, 3])).toEqual(['D', 'B', 'D']);
  expect(changesIn(project)).toEqual({ B: 'unchanged', D: 'unchanged' });
});

test('a label that the model is sure is wrong is flagged until it is kept, but never that of a new class', async () => {
  const { project } = await liveProject();
  const [wrong, renamed] = addChips(project, null, generatedChips(0, 2, { seed: 7 }));
  await scoreUnseenChips(compute, project, UNWATCHED);
  labelChips(project, [wrong], 'B');
  labelChips(project, [renamed], 'New');
  for (const view of ['disagreeing', 'triage']) expect(project.search.ids({ view })).toEqual([wrong]);
  confirmLabels(project, [wrong]);
  expect(project.search.counts()).toMatchObject({ disagreeing: 0, triage: 0 });
});

test('a mended label is not flagged, is never replaced by a prediction, and keeps a test chip a test chip', async () => {
  const { project, ids } = await liveProject();
  const open = addChips(project, null, generatedChips(2, 20, { seed: 7 }));
  await scoreUnseenChips(compute, project, UNWATCHED);
  const mended = ['train', 'test'].map((role) => project.search.ids({ classId: A, role })[0]);
  labelChips(project, mended, 'B');
  expect(project.search.ids({ view: 'disagreeing' })).toEqual([]);

  const accepted = applyCommand(project, [...ids.flat(), ...open], { kind: 'accept' }).ids;
  expect(accepted.length).toBeGreaterThan(15);
  expect(open).toEqual(expect.arrayContaining(accepted));
  expect(mended.map((id) => project.chips.record(id))).toMatchObject([
    { label: 'B', role: 'train' },
    { label: 'B', role: 'test' },
  ]);
  expect(changesIn(project).C).toBe('unchanged');
  expect(setRoles(project, accepted, 'test').step).toBeNull();
  setRoles(project, accepted, 'train');
  expect(changesIn(project).C).toBe('changed');
  expect(() => applyCommand(project, open, { kind: 'accept', version: 2 })).toThrow(/not the live model/);
});

test('answers follow a merge, name no retired class, and no class changes its key', async () => {
  const { project } = await liveProject();
  const ids = [0, 2].flatMap((target) => addChips(project, null, generatedChips(target, 1, { seed: 9 })));
  await scoreUnseenChips(compute, project, UNWATCHED);
  addChips(project, 'Undone', generatedChips(3, 1));
  takeStep(project, 'undo');
  addChips(project, 'E', generatedChips(3, 1));
  editClass(project, { id: A, mergeInto: B });
  editClass(project, { id: C, retired: true });
  expect(project.search.summaries(ids).map(({ answer }) => answer.label)).toEqual(['B', null]);
  expect((await explainChip(compute, project, ids[0])).map(({ name }) => name)).toEqual(['B']);
  expect(applyCommand(project, ids, { kind: 'accept' }).ids).toEqual([ids[0]]);
  expect(project.classes.inUse().map(({ name, key }) => name + key)).toEqual(['A0', 'B1', 'C2', 'E4']);
});

test('a doubt between two classes ends with their merge, and is back when that is undone', async () => {
  const { project } = await liveProject();
  const ids = addChips(project, null, generatedChips(0, 2, { seed: 9 }));
  const torn = (secondId, index) => ({
    chipId: ids[index],
    bestId: A,
    known: 1,
    confidence: 0.55,
    secondId,
    secondConfidence: 0.44,
  });
  project.transaction(() => project.predictions.save(1, [B, C].map(torn)));
  const doubtful = () => project.search.ids({ view: 'doubtful', among: ids });
  editClass(project, { id: A, mergeInto: B });
  expect(doubtful()).toEqual([ids[1]]);
  expect(project.search.summaries([ids[0]])[0].answer).toMatchObject({ label: 'B', confidence: 0.99 });
  takeStep(project, 'undo');
  expect(doubtful()).toEqual(ids);
});

test('undo gives a name back even if another class has taken it since, and redo returns it', () => {
  using project = newProject();
  addChips(project, 'A', generatedChips(0, 1));
  editClass(project, { id: A, name: 'B' });
  project.classes.ensure('A');
  takeStep(project, 'undo');
  expect([...project.classes.names().values()]).toEqual(['A', 'A (former)']);
  takeStep(project, 'redo');
  expect([...project.classes.names().values()]).toEqual(['B', 'A']);
});

test('the commands edit a class in one step, and undo it', async () => {
  using project = newProject();
  for (const [target, name] of ['A320/321', '--odd "name"'].entries())
    addChips(project, name, generatedChips(target, 2));
  const classes = (...args) => cliJson('classes', '-p', project.path, ...args);
  expect(await classes('A320/321', '--rename', 'A32x', '--colour', 'rose', '--merge-into=--odd "name"')).toMatchObject([
    { name: 'A32x', colour: 'rose', retired: true, mergedInto: '--odd "name"', train: 0 },
    { train: 4 },
  ]);
  await cliJson('undo', '-p', project.path);
  expect(await classes()).toMatchObject([{ name: 'A320/321', colour: 'sky', retired: false, train: 2 }, { train: 2 }]);
  expect(await runCli('classes', 'Z', '--retire', '-p', project.path)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no class named Z'),
  });
});

test('after a merge, the live model is right to name either class', async () => {
  const { project } = await liveProject();
  editClass(project, { id: A, mergeInto: B });
  const { live, mended } = reviewOf(project, await update(compute, project));
  expect([live.accuracy.value, mended]).toEqual([1, []]);
});

test('a class from a model file comes back out of a merge that is undone, and is known again under a new name', async () => {
  const project = await receivingProject();
  const path = join(scratchFolder(), 'again.trimodel');
  await exportModel(project, 1, path);
  addChips(project, 'D', generatedChips(3, 8), 'train');
  editClass(project, { id: A, mergeInto: D });
  await updateAndApprove(compute, project);
  takeStep(project, 'undo');
  await updateAndApprove(compute, project);
  expect(await answersIn(project, [0, 3])).toEqual(['A', 'D']);

  editClass(project, { id: A, name: 'Tank' });
  const version = await importModel(compute, project, path, UNWATCHED);
  expect(reviewOf(project, version).summary.classes).toEqual(['Tank', 'B', 'C', 'D']);
});

test('a class from a model file follows corrections, where all its chips are here', async () => {
  const project = await receivingProject();
  const ids = addChips(project, 'A', generatedChips(0, 25), 'train');
  await updateAndApprove(compute, project);
  const learned = new Set(liveModel(project).classes[0].learned.chipHashes);
  expect(learned.size).toBe(25);

  const path = join(scratchFolder(), 'own.trimodel');
  await exportModel(project, project.versions.live().version, path);
  approve(project, await importModel(compute, project, path, UNWATCHED), {});
  expect(changesIn(project).A).toBe('unchanged');
  markChips(project, ids.slice(0, 1), 'not-target');
  await updateAndApprove(compute, project);
  expect(liveModel(project).classes[0].learned.chipHashes).toHaveLength(24);
});

test('an import ends the chance to redo a merge that knows nothing of its chips', async () => {
  using project = newProject();
  for (const [target, name] of ['A', 'B'].entries()) addChips(project, name, generatedChips(target, 2));
  editClass(project, { id: A, mergeInto: B });
  takeStep(project, 'undo');
  expect(project.steps.next('redo')).toBeDefined();
  await cliJson(
    'import',
    writeChips(scratchFolder(), generatedChips(0, 2, { seed: 5 })),
    '--label',
    'A',
    '-p',
    project.path,
  );
  expect(project.steps.next('redo')).toBeUndefined();
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { methods } from '../../src-main/recognition/methods.ts';
import { readModelFile } from '../../src-main/recognition/model-file.ts';
import { Classifier, liveModel } from '../../src-main/workflows/models/classifier.ts';
import { approve, reject, rollBack } from '../../src-main/workflows/models/decide.ts';
import { evaluateVersion } from '../../src-main/workflows/review/evaluate.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, labelChips, newProject, setRoles, update, updateAndApprove } from '../support/projects.ts';

const compute = new Compute();
afterAll(() => compute.close());

const NAMES = ['A', 'B', 'C'];
const quick = { method: 'dictionary' };

function addClass(project, target) {
  return {
    train: addChips(project, NAMES[target], generatedChips(target, 20, { seed: 1 }), 'train'),
    test: addChips(project, NAMES[target], generatedChips(target, 6, { seed: 2 }), 'test'),
  };
}

async function liveProject(targets, request = quick) {
  const project = newProject();
  const ids = targets.map((target) => addClass(project, target));
  await updateAndApprove(compute, project, request);
  return { project, ids };
}

const classModelsOf = (project) =>
  Object.fromEntries(
    liveModel(project).classes.map(({ name, learned }) => [name, Buffer.from(learned.data()).toString('hex')]),
  );
const statesOf = (project) => project.versions.all().map(({ state }) => state);
const changesIn = (project) => planUpdate(project, {}).classes.map(({ change }) => change);

async function exported(project) {
  const path = join(scratchFolder(), 'm.trimodel');
  await exportModel(project, project.versions.live().version, path);
  return path;
}

describe.each(Object.keys(methods))('with %s', (method) => {
  const hasShared = methods[method].sharedSettings !== undefined;
  const request = { method, settings: hasShared ? { epochs: 2 } : {} };

  test('an update reads no training chip of an unchanged class, and leaves its model bit for bit the same', async () => {
    const { project, ids } = await liveProject([0, 1], request);
    const before = classModelsOf(project);
    const added = addClass(project, 2);
    const read = vi.spyOn(project.chips, 'read');
    await updateAndApprove(compute, project);

    const testChips = [...ids, added].flatMap(({ test }) => test);
    expect(new Set(read.mock.calls.flat())).toEqual(new Set([...added.train, ...testChips]));
    expect(classModelsOf(project)).toMatchObject(before);
    // Neither the order of the classes nor the size of the steps leaves a trace, unless the first ones train a network.
    if (hasShared) return;
    expect(classModelsOf((await liveProject([2, 1, 0], { method })).project)).toEqual(classModelsOf(project));
  });

  test('a model keeps growing in a project that holds none of its chips', async () => {
    const origin = (await liveProject([0, 1], request)).project;
    const project = newProject();
    approve(project, await importModel(compute, project, await exported(origin), UNWATCHED), {});
    expect(reviewOf(project, 1).concerns.map(({ kind }) => kind)).toEqual(['not-measured', 'not-measured']);

    addClass(project, 2);
    addChips(project, 'B', generatedChips(1, 5, { seed: 3 }), 'train');
    expect(changesIn(project)).toEqual(['unchanged', 'changed', 'added']);
    await updateAndApprove(compute, project);

    expect(classModelsOf(project).A).toBe(classModelsOf(origin).A);
    expect(liveModel(project).classes.map(({ learned }) => learned.chipHashes.length)).toEqual([20, 25, 20]);
    const probes = [0, 1, 2].flatMap((target) => generatedChips(target, 1, { seed: 9 }));
    expect((await new Classifier(compute, liveModel(project)).answers(probes)).map(({ best }) => best)).toEqual(NAMES);
    const other = Object.keys(methods).find((name) => name !== method);
    if (other) expect(planUpdate(project, { method: other }).obstacle).toMatch(/lacks the chips of A, B/);
  });
});

test.each(['Learning C', 'Evaluating'])(
  'an update that is cancelled or fails at "%s" changes nothing',
  async (stage) => {
    const { project } = await liveProject([0, 1]);
    addChips(project, 'C', generatedChips(2, 20));
    const before = readFileSync(project.path);

    const controller = new AbortController();
    const cancelling = { signal: controller.signal, report: (now) => now === stage && controller.abort() };
    await expect(update(compute, project, {}, cancelling)).rejects.toMatchObject({ name: 'AbortError' });
    vi.spyOn(project.history, 'add').mockImplementation(() => expect.unreachable('the disk failed'));
    await expect(update(compute, project)).rejects.toThrow(/the disk failed/);
    expect(readFileSync(project.path).equals(before)).toBe(true);
  },
);

test('a review sets the candidate beside the live model on the same chips, and notices later changes', async () => {
  const { project } = await liveProject([0, 1]);
  const added = addClass(project, 2);
  const version = await update(compute, project);
  const { evaluation, live, mended, outdated, learned } = reviewOf(project, version);

  expect(evaluation.accuracy).toMatchObject({ count: 18, total: 18 });
  expect(live.classes.map(({ inModel, recall }) => [inModel, recall.total])).toEqual([
    [true, 6],
    [true, 6],
    [false, 6],
  ]);
  expect(learned).toMatchObject([{ name: 'C', chips: 20 }]);
  expect(learned[0].lossCurve.length).toBeGreaterThan(1);
  const cell = { evaluationId: evaluation.id, truthId: learned[0].id, answerId: learned[0].id };
  expect(project.search.ids({ cell })).toHaveLength(evaluation.counts[2][2]);
  expect(mended).toEqual(expect.arrayContaining(project.search.ids({ cell })));
  expect([outdated, evaluation.stale, live.stale]).toEqual([null, false, false]);

  labelChips(project, added.test.slice(0, 1), 'A');
  expect(reviewOf(project, version)).toMatchObject({ outdated: null, evaluation: { stale: true } });
  await evaluateVersion(compute, project, version, UNWATCHED);
  expect(reviewOf(project, version).evaluation).toMatchObject({ stale: false, accuracy: { count: 17, total: 18 } });
  labelChips(project, added.train.slice(0, 1), null);
  expect(reviewOf(project, version).outdated).toMatch(/have changed/);
});

test('a class that gets worse, or drops out, is named', async () => {
  const { project, ids } = await liveProject([0, 1]);
  labelChips(project, ids[0].train.slice(1), 'C');
  labelChips(project, ids[1].train, null);
  const { concerns, broken } = reviewOf(project, await update(compute, project));
  expect(concerns.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    ' rejection',
    'A worse',
    'C absorbs',
    'B removed',
    'C not-measured',
    'A one-source',
  ]);
  // B's chips are now rightly unknown.
  expect(broken.toSorted()).toEqual(ids[0].test.toSorted());
});

test('no score comes from a chip that was trained on, and a small class is cross-validated', async () => {
  const { project, ids } = await liveProject([0]);
  setRoles(project, ids[0].train.slice(0, 3), 'test');
  await evaluateVersion(compute, project, 1, UNWATCHED);
  expect(reviewOf(project, 1).evaluation.accuracy.total).toBe(6);

  // One chip of A among those of B: only a model that has learned that very chip could call it B.
  addChips(project, 'B', [...generatedChips(1, 9), ...generatedChips(0, 1, { seed: 7 })]);
  const { evaluation } = reviewOf(project, await update(compute, project));
  expect(evaluation.classes.map(({ crossValidated, recall }) => [crossValidated, recall.total])).toEqual([
    [false, 6],
    [true, 10],
  ]);
  expect(evaluation.accuracy).toMatchObject({ count: 15, total: 16 });
  // The live model learned from the three chips that now test, so they count for neither version.
  expect(evaluation).toMatchObject({ leftOut: { unshared: 3 }, withLeftOut: { accuracy: { total: 19 } } });
});

test('versions pass through their states, and rollback walks back through the approvals', async () => {
  const { project } = await liveProject([0]);
  await expect(update(compute, project)).rejects.toThrow(/Nothing has changed/);
  addClass(project, 1);
  reject(project, await update(compute, project), { by: 'first', reason: 'too soon' });
  await updateAndApprove(compute, project);
  addClass(project, 2);
  await update(compute, project);
  await updateAndApprove(compute, project);
  expect(statesOf(project)).toEqual(['retired', 'rejected', 'retired', 'rejected', 'live']);
  expect(project.history.lastDecision(2)).toMatchObject({ action: 'reject', by: 'first', reason: 'too soon' });
  expect(() => approve(project, 2, {})).toThrow(/is rejected/);
  expect(() => rollBack(project, 2, {})).toThrow(/is rejected/);

  expect([rollBack(project, undefined, {}), rollBack(project, undefined, {})]).toEqual([3, 1]);
  expect(() => rollBack(project, undefined, {})).toThrow(/none to go back to/);
  expect(changesIn(project)).toEqual(['unchanged', 'added', 'added']);
});

test('classes from two projects are combined', async () => {
  const { project } = await liveProject([0]);
  const version = await importModel(compute, project, await exported((await liveProject([1, 2])).project), UNWATCHED);
  expect(reviewOf(project, version).summary).toMatchObject({ state: 'candidate', classes: NAMES });
});

test('a damaged, newer or foreign model file is refused, and a project is never exported over', async () => {
  const { project } = await liveProject([0]);
  const path = await exported(project);
  const whole = readFileSync(path);
  for (const [bytes, cause] of [
    [whole.subarray(0, -1), /damaged/],
    [whole.subarray(0, 10), /damaged/],
    [whole.with(5000, ~whole[5000]), /damaged/],
    [whole.with(11, 99), /format version 99/],
    ['', /not a Trihedral model/],
  ]) {
    writeFileSync(path, bytes);
    await expect(readModelFile(path)).rejects.toThrow(cause);
  }
  await expect(exportModel(project, 1, project.path)).rejects.toThrow(/is a project/);
});

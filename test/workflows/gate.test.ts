// What the gate names, and what decisions do to other versions and to the record.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { readModelFile } from '../../src-main/recognition/model-file.ts';
import { approve, approveUnseen, rollBack } from '../../src-main/workflows/models/decide.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { runUpdate } from '../../src-main/workflows/models/update.ts';
import { saveReport } from '../../src-main/workflows/reports/save.ts';
import { evaluateVersion } from '../../src-main/workflows/review/evaluate.ts';
import { listVersions, recallChanges, reviewOf, summaryOf } from '../../src-main/workflows/review/review.ts';
import { proposeThreshold } from '../../src-main/workflows/review/threshold.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, newProject, update, updateAndApprove } from '../support/projects.ts';

const compute = new Compute();
afterAll(() => compute.close());

function addClass(project, name, target, { testTarget = target, seed = 1 } = {}) {
  addChips(project, name, generatedChips(target, 20, { seed }), 'train');
  addChips(project, name, generatedChips(testTarget, 10, { seed: seed + 1 }), 'test');
}

async function liveProject(options = {}, method = 'dictionary') {
  const project = newProject();
  ['A', 'B'].forEach((name, target) => addClass(project, name, target, options));
  await updateAndApprove(compute, project, { method });
  return project;
}

const concernsOf = (project, version) =>
  reviewOf(project, version).concerns.map(({ name, kind }) => `${name} ${kind}`.trim());
const statesOf = (project) => project.versions.all().map(({ state }) => state);

async function exported(project, version) {
  const path = join(scratchFolder(), 'model.trimodel');
  await exportModel(project, version, path);
  return path;
}

async function reported(project, version, format) {
  const path = join(scratchFolder(), `report.${format}`);
  await saveReport(project, version, format, path);
  return readFileSync(path, 'utf8');
}

test('a sound new class raises nothing', async () => {
  const project = await liveProject();
  addClass(project, 'C', 2);
  expect(concernsOf(project, await update(compute, project))).toEqual([]);
});

test('a threshold that accepts everything is named, with or without chips of an unknown class', async () => {
  const project = await liveProject();
  expect(concernsOf(project, await proposeThreshold(compute, project, 1, -100, UNWATCHED))).toEqual(['rejection']);

  addChips(project, 'Other', generatedChips(4, 40), 'test');
  const version = await proposeThreshold(compute, project, 1, -100, UNWATCHED);
  const { evaluation, live, broken } = reviewOf(project, version);
  expect(concernsOf(project, version)).toEqual(
    expect.arrayContaining(['rejection', expect.stringMatching(/precision/)]),
  );
  expect([live.unknownsRejected.value, evaluation.unknownsRejected.value]).toEqual([1, 0]);
  expect(broken).toHaveLength(evaluation.unknownsRejected.total);
});

test('a more lenient threshold is named where rejection cannot be measured', async () => {
  const project = newProject();
  addClass(project, 'A', 0);
  await updateAndApprove(compute, project, { method: 'dictionary' });
  expect(concernsOf(project, await proposeThreshold(compute, project, 1, -100, UNWATCHED))).toEqual(['rejection']);
});

test('a new class that is seldom recalled, or that absorbs another, is named', async () => {
  const project = await liveProject();
  addClass(project, 'C', 2, { testTarget: 3 });
  addChips(project, 'Other', generatedChips(2, 10, { seed: 5 }), 'test');
  const named = concernsOf(project, await update(compute, project));
  expect(named).toEqual(expect.arrayContaining(['C seldom-recalled', 'C absorbs']));
});

test("a model file's class that takes the place of one learned here is named", async () => {
  const [here, there] = [await liveProject(), await liveProject({ seed: 5 }, 'registered')];
  const version = await importModel(compute, here, await exported(there, 1), UNWATCHED);
  expect(concernsOf(here, version)).toEqual(expect.arrayContaining(['A replaced', 'B replaced']));
});

test('a candidate is replaced only by its successor, which keeps its threshold, or by an approval', async () => {
  const project = await liveProject();
  addClass(project, 'C', 2);
  await update(compute, project);
  await importModel(compute, project, await exported(project, 1), UNWATCHED);
  await proposeThreshold(compute, project, 2, 0.01, UNWATCHED, { by: 'the tuner' });
  expect(statesOf(project)).toEqual(['live', 'rejected', 'candidate', 'candidate']);
  expect(summaryOf(project, 2).decision).toMatchObject({ by: 'the tuner', reason: 'Superseded by version 4' });

  expect(planUpdate(project, {}).replacement).toMatch(/replaces the waiting candidate v4/);
  expect(summaryOf(project, await update(compute, project)).threshold).toBe(0.01);
  await proposeThreshold(compute, project, 1, 0.02, UNWATCHED);
  expect(reviewOf(project, 5).supersedes).toEqual([3, 6]);
  approve(project, 5, { by: 'the lead' });
  expect([3, 6].map((version) => summaryOf(project, version).decision.by)).toEqual(['the lead', 'the lead']);
});

test('an unseen approval does not replace a model that went live meanwhile', async () => {
  const project = await liveProject();
  addClass(project, 'C', 2);
  const plan = planUpdate(project, {});
  approve(project, await proposeThreshold(compute, project, 1, 0.01, UNWATCHED), {});
  const version = await runUpdate(compute, project, plan, UNWATCHED);
  expect(() => approveUnseen(project, version, {})).toThrow(/Version 2 went live/);
  expect(statesOf(project)).toEqual(['retired', 'live', 'candidate']);
});

test('after a roll back, the model file and the report name who approved', async () => {
  const project = await liveProject();
  for (const by of ['second', 'third']) {
    addClass(project, by, by.length);
    approve(project, await update(compute, project), { by, reason: `${by} reason` });
  }
  expect(rollBack(project, undefined, { by: 'the doubter' })).toBe(2);
  expect((await readModelFile(await exported(project, 2))).provenance.approval.by).toBe('second');
  expect(await reported(project, 2, 'html')).toMatch(
    /Approved<\/dt>\s*<dd>by second.*Restored<\/dt>\s*<dd>by the doubter/s,
  );

  rollBack(project, 1, {});
  rollBack(project, 3, {});
  expect([summaryOf(project, 3).replaced, rollBack(project, undefined, {})]).toEqual([1, 1]);
});

test('a report holds the figures of the screen, and a change of recall those of one set of chips', async () => {
  const project = await liveProject();
  addClass(project, 'C', 2);
  const version = await updateAndApprove(compute, project);
  const changes = recallChanges(project);
  addChips(project, 'A', generatedChips(5, 7), 'test');
  await evaluateVersion(compute, project, version, UNWATCHED);

  const { counts, classes } = listVersions(project).at(-1).evaluation;
  expect(classes[0].recall.total).toBe(17);
  expect(await reported(project, version, 'csv')).toContain(`A,${counts[0].join()},`);
  expect(await reported(project, version, 'svg')).toContain('of 17 chips');
  expect(await reported(project, version, 'html')).toContain(`${counts[0][0]}/17`);
  expect(recallChanges(project)).toEqual(changes);
});

test('a blank class that stops an update is named', async () => {
  const project = newProject();
  addChips(project, 'Empty field', [{ width: 64, height: 64, values: new Uint8Array(64 * 64), geometry: {} }]);
  await expect(update(compute, project)).rejects.toThrow(/Empty field/);
});

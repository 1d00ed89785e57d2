import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { methods } from '../../src-main/recognition/methods.ts';
import { Classifier, liveModel } from '../../src-main/workflows/models/classifier.ts';
import { approve } from '../../src-main/workflows/models/decide.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';

const compute = new Compute();
afterAll(() => compute.close());

const chipsOf = (target, count = 6, seed = 1) => generatedChips(target, count, { seed, aspectDeg: 5 });

async function exported(project) {
  const path = join(scratchFolder(), 'm.trimodel');
  await exportModel(project, project.versions.live().version, path);
  return path;
}

async function imported(project, path) {
  const version = await importModel(compute, project, path, UNWATCHED);
  const review = reviewOf(project, version);
  approve(project, version, {});
  return { text: review.origin, replaced: review.concerns.filter(({ kind }) => kind === 'replaced').length };
}

/** A colleague who takes the model and adds another kind of target to its class A. */
async function colleague(path, target) {
  const project = newProject();
  await imported(project, path);
  addChips(project, 'A', chipsOf(target), 'train');
  await updateAndApprove(compute, project);
  return project;
}

async function firstModel(method) {
  using project = newProject();
  ['A', 'B'].forEach((name, target) => addChips(project, name, chipsOf(target), 'train'));
  await updateAndApprove(compute, project, { method, settings: methods[method].sharedSettings && { epochs: 2 } });
  return await exported(project);
}

const labelsBy = async (project, targets) =>
  (await new Classifier(compute, liveModel(project)).answers(targets.flatMap((one) => chipsOf(one, 1, 9)))).map(
    ({ label }) => label,
  );

test.each(['registered', 'dictionary', 'mpfr'])(
  'with %s, a class that two analysts have grown keeps what both taught',
  async (method) => {
    const first = await firstModel(method);
    const [mine, theirs] = [await colleague(first, 2), await colleague(first, 3)];
    const [myFile, theirFile] = [await exported(mine), await exported(theirs)];

    expect(await imported(mine, theirFile)).toEqual({ text: expect.stringMatching(/combines .* of A$/), replaced: 0 });
    expect(liveModel(mine).classes.map(({ learned }) => learned.chipHashes.length)).toEqual([18, 6]);
    expect(await labelsBy(mine, [0, 1, 2, 3])).toEqual(['A', 'B', 'A', 'A']);
    expect(planUpdate(mine, {}).obstacle).toMatch(/Nothing has changed/);
    // An older model takes nothing away.
    await imported(mine, first);
    expect(liveModel(mine).classes[0].learned.chipHashes).toHaveLength(18);

    // Where neither's chips are at hand, it is up to the method.
    using office = newProject();
    await imported(office, myFile);
    const { text, replaced } = await imported(office, theirFile);
    if (methods[method].combines) {
      expect([replaced, ...(await labelsBy(office, [0, 1, 2, 3]))]).toEqual([0, 'A', 'B', 'A', 'A']);
      expect(planUpdate(office, {}).obstacle).toMatch(/Nothing has changed/);
    } else {
      expect([text, replaced]).toEqual([expect.stringMatching(/replaces what was learned here of A/), 1]);
    }
  },
);

test("a model file's class is the project's own, whatever the case of its name", async () => {
  using project = newProject();
  addChips(project, 'a', chipsOf(0, 3, 5), 'test');
  await imported(project, await firstModel('dictionary'));
  expect(project.classes.inUse()).toMatchObject([{ name: 'a', inLiveModel: true }, { name: 'B' }]);
});

// No figure of a review comes from an object that the model learned from.
import { range } from 'd3-array';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { runImport } from '../../src-main/workflows/imports/import.ts';
import { applyCommand } from '../../src-main/workflows/labels/commands.ts';
import { groupChips } from '../../src-main/workflows/labels/group-chips.ts';
import { scoreUnseenChips } from '../../src-main/workflows/models/classifier.ts';
import { adviceOn } from '../../src-main/workflows/review/advise.ts';
import { evaluateVersion } from '../../src-main/workflows/review/evaluate.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { testSetOf } from '../../src-main/workflows/review/test-set.ts';
import { cliJson } from '../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, labelChips, newProject, setRoles, update, updateAndApprove } from '../support/projects.ts';
import { geoKeyTags, tiffOf } from '../support/tiff-writer.ts';

const engines = new Engines();
const { compute, workers } = engines;
afterAll(() => engines[Symbol.asyncDispose]());

const METHOD = { method: 'dictionary' };
const brighter = (chips) => chips.map((chip) => ({ ...chip, values: Float32Array.from(chip.values, (v) => 3 * v) }));
const rolesOf = (project, ids) => ids.map((id) => project.chips.record(id).role);

test('a repeat that comes later joins its twin, whatever its label, and only new chips are read', async () => {
  const project = newProject();
  const chips = generatedChips(0, 40);
  const firsts = addChips(project, 'A', chips);
  addChips(project, 'B', generatedChips(1, 20));
  await groupChips(workers, project, UNWATCHED);
  await update(compute, project, METHOD);

  const repeats = [
    ...addChips(project, 'A', brighter(chips.slice(0, 20))),
    ...addChips(project, 'B', brighter(chips.slice(20))),
  ];
  const read = vi.spyOn(project.chips, 'read');
  await groupChips(workers, project, UNWATCHED);
  expect(read.mock.calls.map(([id]) => id)).toEqual(repeats);
  expect(rolesOf(project, repeats)).toEqual(rolesOf(project, firsts));
  expect(rolesOf(project, firsts).filter((role) => role === 'test')).toHaveLength(8);
});

test("where the user's split leaks, the figures and the cells hold the independent chips, and count the rest", async () => {
  const project = newProject();
  const training = generatedChips(0, 20);
  addChips(project, 'A', training, 'train');
  addChips(project, 'A', brighter(training.slice(0, 9)), 'test');
  const others = generatedChips(0, 3, { seed: 2, aspectDeg: 10 });
  const independent = addChips(project, 'A', [...others, ...brighter(others)], 'test');
  await groupChips(workers, project, UNWATCHED);
  const { evaluation } = reviewOf(project, await update(compute, project, METHOD));
  expect(evaluation).toMatchObject({
    accuracy: { total: 6, groups: 3 },
    leftOut: { leaking: 9 },
    withLeftOut: { accuracy: { total: 15 } },
  });
  const { id: truthId } = evaluation.classes[0];
  const inCells = [truthId, null].flatMap((answerId) =>
    project.search.ids({ cell: { evaluationId: evaluation.id, truthId, answerId } }),
  );
  expect(inCells.toSorted((a, b) => a - b)).toEqual(independent);
});

test('a split that was used before its chips had groups is mended by letting the app choose again', async () => {
  const project = newProject();
  const chips = generatedChips(0, 30);
  const ids = addChips(project, 'A', [...chips, ...brighter(chips)]);
  await update(compute, project, METHOD);
  await groupChips(workers, project, UNWATCHED);
  await evaluateVersion(compute, project, 1, UNWATCHED);
  expect(reviewOf(project, 1).evaluation.leftOut.leaking).toBeGreaterThan(5);

  setRoles(project, ids, null);
  const { evaluation } = reviewOf(project, await update(compute, project, METHOD));
  expect(evaluation).toMatchObject({ leftOut: { leaking: 0 }, accuracy: { total: 12, groups: 6 } });
});

test('cross-validation keeps a group in one fold', async () => {
  const project = newProject();
  addChips(project, 'A', generatedChips(0, 20), 'train');
  // Only a model that has learned a repeat of this stray chip of A could call it B.
  const small = [...generatedChips(1, 6), ...generatedChips(0, 1, { seed: 7 })];
  addChips(project, 'B', [...small, ...brighter(small)]);
  await groupChips(workers, project, UNWATCHED);
  const { evaluation } = reviewOf(project, await update(compute, project));
  expect(evaluation.accuracy).toMatchObject({ count: 12, total: 14, groups: 7 });
});

test('the same spot on two passes is one group, though the pixels differ', async () => {
  const [project, folder] = [newProject(), scratchFolder()];
  for (const pass of [1, 2]) {
    generatedChips(0, 4, { seed: pass }).forEach(({ width, height, values }, stand) => {
      const tags = {
        33550: Float64Array.of(1, 1, 0),
        33922: Float64Array.of(0, 0, 0, 500_000 + 40 * stand + pass, 5_000_000, 0),
        ...geoKeyTags({ 1024: 1, 3072: 32633 }),
      };
      writeFileSync(join(folder, `${stand}-${pass}.tif`), tiffOf({ width, height, channels: [values], tags }));
    });
  }
  await runImport(workers, project, { paths: [folder], label: 'A' }, UNWATCHED);
  await groupChips(workers, project, UNWATCHED);
  const groups = Map.groupBy(project.labels.examples(), ({ group }) => group);
  const stands = [...groups.values()].map((members) =>
    members.map(({ id }) => project.chips.record(id).source.at(-7)).join(''),
  );
  expect(stands.toSorted()).toEqual(['00', '11', '22', '33']);
});

test('an accepted prediction never tests, and a mended test chip still does', async () => {
  const project = newProject();
  const [a] = ['A', 'B'].map((name, target) => addChips(project, name, generatedChips(target, 30)));
  await updateAndApprove(compute, project, METHOD);
  const testIds = () =>
    testSetOf(project)
      .chips.map(({ id }) => id)
      .toSorted();
  const before = testIds();

  const loose = addChips(project, null, generatedChips(0, 40, { seed: 3 }));
  await scoreUnseenChips(compute, project, UNWATCHED);
  expect(applyCommand(project, loose, { kind: 'accept' }).ids.length).toBeGreaterThan(30);
  expect(testIds()).toEqual(before);
  setRoles(project, loose, 'train');
  setRoles(project, loose.slice(0, 5), 'test');
  expect(testIds()).toEqual(before);

  labelChips(project, [a.find((id) => before.includes(id))], 'B');
  expect(testIds()).toEqual(before);
  await evaluateVersion(compute, project, 1, UNWATCHED);
  expect(reviewOf(project, 1).evaluation.accuracy).toMatchObject({ count: 11, total: 12 });
});

test('the app says when chips are unlike the test chips', async () => {
  const project = newProject();
  range(2).forEach((target) => addChips(project, `Class ${target}`, generatedChips(target, 30)));
  await updateAndApprove(compute, project, METHOD);
  const chips = generatedChips(0, 12, { seed: 4 });
  const remapped = chips.map((chip) => ({ ...chip, values: Float32Array.from(chip.values, Math.sqrt) }));
  const [like, unlike] = [chips, remapped].map((some) => addChips(project, null, some));
  await scoreUnseenChips(compute, project, UNWATCHED);
  expect((await adviceOn(engines, project, like)).join()).not.toMatch(/unlike/);
  expect((await adviceOn(engines, project, unlike)).join()).toMatch(/unlike what the model was measured on/);
});

test.skipIf(!hasData)('an import keeps each complex chip and its preview on one side', async () => {
  const project = join(scratchFolder(), 'disc.trihedral');
  await cliJson('import', dataPath('mstar-disc'), '-p', project);
  const looks = Map.groupBy(await cliJson('labels', '-p', project), ({ source }) => source.replace(/\.\w+$/, ''));
  const sides = [...looks.values()].map((pair) => pair.map(({ role }) => role).join());
  expect(new Set(sides)).toEqual(new Set(['train,train', 'test,test']));
});

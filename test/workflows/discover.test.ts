import { afterAll, expect, test } from 'vitest';
import { applyCommand } from '../../src-main/workflows/labels/commands.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { simulateChips } from '../../src-main/scattering/simulator/demo-data.ts';
import { buildChipGraph } from '../../src-main/workflows/discovery/chip-graph.ts';
import { discover, findSimilar, proposalsFor } from '../../src-main/workflows/discovery/discover.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { measureGroups, unwatched } from '../support/discovery.ts';
import { generatedChips } from '../support/generated-chips.ts';
import {
  addChips,
  confirmLabels,
  labelChips,
  markChips,
  newProject,
  removeChips,
  updateAndApprove,
} from '../support/projects.ts';

const engines = new Engines();
afterAll(() => engines[Symbol.asyncDispose]());

const look = (project, breadth?: number) => discover(engines, project, unwatched, breadth);
const ofKind = ({ groups }, wanted) => groups.filter(({ kind }) => kind === wanted);
const sorted = (ids) => ids.toSorted((a, b) => a - b);
const asSets = (groups) => groups.map(({ ids }) => sorted(ids)).sort((a, b) => a[0] - b[0]);

function unlabelledProject(count = 30, options = {}) {
  const project = newProject();
  return { project, ids: [0, 1, 2].map((target) => addChips(project, null, generatedChips(target, count, options))) };
}

test('with no model, types that turn through a wide arc come out whole, and bare ground apart', async () => {
  const { project, ids } = unlabelledProject(60, { aspectDeg: 70 });
  const ground = addChips(project, null, generatedChips(null, 10));
  const found = await look(project);
  const typeOf = new Map(ids.flatMap((same, type) => same.map((id) => [id, type])));
  const { purity, inLargest } = measureGroups(found.groups, typeOf, [0, 1, 2]);
  expect(purity).toBe(1);
  expect(inLargest).toBeGreaterThan(0.9);
  expect(asSets(ofKind(found, 'ground'))).toEqual([ground]);
  expect(new Set(found.next.slice(0, 3).map((id) => typeOf.get(id))).size).toBe(3);
});

test('one label is suggested for the rest of its type and no other, and marked or removed chips are left out', async () => {
  const { project, ids } = unlabelledProject();
  await look(project);
  labelChips(project, [ids[0][0]], 'Anvil');
  markChips(project, [ids[1][0]], 'not-target');
  removeChips(project, [ids[1][1]]);
  markChips(project, ids[2].slice(0, 3), 'not-target');
  markChips(project, [ids[2][3]], 'unsure');
  const found = await discover(engines, project, () => expect.unreachable('the graph is kept'));
  expect(found.groups.map(({ kind, ids }) => [kind, sorted(ids)])).toEqual([
    ['new', ids[1].slice(2)],
    ['ground', ids[2].slice(4)],
    ['suggested', ids[0].slice(1)],
  ]);
  expect(found.groups[2].classId).toBe(project.classes.find('Anvil'));
});

test('chips are compared again once their geometry has been edited', async () => {
  using project = newProject();
  const ids = addChips(project, null, generatedChips(0, 6));
  let comparisons = 0;
  const counting = (work) => (comparisons++, work(UNWATCHED));
  for (let look = 0; look < 2; look++) await discover(engines, project, counting);
  applyCommand(project, ids, { kind: 'geometry', geometry: { rangeDirection: 'left' } });
  await discover(engines, project, counting);
  expect(comparisons).toBe(2);
});

test('a wrong label is doubted until it is kept, and spreads to no other chip', async () => {
  const { project, ids } = unlabelledProject();
  labelChips(project, ids[0].slice(0, 25), 'Anvil');
  labelChips(project, [...ids[1], ids[0][0]], 'Barge');
  const found = await look(project);
  expect(found.doubted).toEqual([{ id: ids[0][0], classId: project.classes.find('Anvil') }]);
  expect(ofKind(found, 'suggested')).toMatchObject([{ classId: project.classes.find('Anvil') }]);
  confirmLabels(project, [ids[0][0]]);
  expect((await look(project)).doubted).toEqual([]);
});

test('similar chips run through the whole type first, and take in chips that came later', async () => {
  const { project, ids } = unlabelledProject(50, { aspectDeg: 60 });
  await look(project);
  const later = addChips(project, null, generatedChips(1, 5, { seed: 2 }));
  const similar = await findSimilar(engines, project, unwatched, [later[0]]);
  expect(similar[0]).toBe(later[0]);
  expect(sorted(similar.slice(0, 55))).toEqual([...ids[1], ...later]);
});

test.each(['registered', 'dictionary'])('beside a live %s model, only the stranger is new', async (method) => {
  using project = newProject();
  for (const [target, name] of ['Anvil', 'Barge'].entries()) addChips(project, name, generatedChips(target, 30));
  await updateAndApprove(engines.compute, project, { method });
  const ids = [0, 1, 2].map((target) => addChips(project, null, generatedChips(target, 20, { seed: 2 })));
  const [stray] = addChips(project, null, generatedChips(3, 1));
  const found = await look(project);
  expect(asSets(ofKind(found, 'new'))).toEqual([ids[2]]);
  expect(asSets(ofKind(found, 'suggested'))).toEqual(ids.slice(0, 2));
  expect(asSets(ofKind(found, 'loose'))).toEqual([[stray]]);
});

test('chips beyond the anchors join the right groups, and their labels count', async () => {
  const { project, ids } = unlabelledProject(60);
  const graph = await buildChipGraph(engines.compute, project, UNWATCHED, 90);
  const last = graph.ids.at(-1)!;
  labelChips(project, [last], 'Named');
  const found = await proposalsFor(engines, project, graph);
  const own = ids.find((same) => same.includes(last))!;
  expect(asSets(ofKind(found, 'suggested'))).toEqual([own.filter((id) => id !== last)]);
  expect(asSets(ofKind(found, 'new'))).toEqual(ids.filter((same) => same !== own));
});

test("the demo's simulated vehicles are told apart", async () => {
  using project = newProject();
  const typeOf = new Map();
  for (const type of [1, 4]) {
    const chips = (await simulateChips({ type, count: 48, seed: 20 + type })).map(({ chip }) => chip);
    for (const id of addChips(project, null, chips)) typeOf.set(id, type);
  }
  const { purity, found } = measureGroups((await look(project)).groups, typeOf, [1, 4]);
  expect(Math.min(purity, found)).toBeGreaterThan(0.9);
});

test('no chips, one chip and blank chips are no fault', async () => {
  using project = newProject();
  expect((await look(project)).groups).toEqual([]);
  const [only] = addChips(project, null, generatedChips(0, 1));
  expect((await look(project)).groups).toMatchObject([{ kind: 'loose', ids: [only] }]);
  const [blank] = addChips(project, null, [{ width: 3, height: 2, values: new Uint8Array(6), geometry: {} }]);
  expect(asSets(ofKind(await look(project), 'ground'))).toEqual([[blank]]);
});

test('it can be cancelled, and outlives the loss of the compute process', async () => {
  const { project, ids } = unlabelledProject();
  const controller = new AbortController();
  const cancelled = discover(engines, project, (work) =>
    work({ signal: controller.signal, report: () => controller.abort() }),
  );
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });

  let hasKilled = false;
  const report = (_stage, fraction) => {
    if (fraction === 0 || hasKilled) return;
    hasKilled = process.kill(engines.compute.pid!, 'SIGKILL');
  };
  const more = addChips(project, null, generatedChips(3, 200));
  const found = await discover(engines, project, (work) => work({ ...UNWATCHED, report }));
  expect(hasKilled).toBe(true);
  expect(asSets(found.groups)).toEqual([...ids, more]);
});

test('the command lists the groups and labels one, or nothing if a number is wrong', async () => {
  const { project, ids } = unlabelledProject(12);
  const refused = await runCli('discover', '-p', project.path, '--label', '1=A', '--label', '9=B');
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('no group 9') });
  const groups = await cliJson('discover', '-p', project.path, '--label', '2=A320/321=x');
  expect(groups.map(({ kind, label, chips }) => [kind, label, chips.length])).toEqual([
    ['new', null, 12],
    ['new', 'A320/321=x', 12],
    ['new', null, 12],
  ]);
  expect(ids).toContainEqual(project.chips.labelled().map(({ id }) => id));
});

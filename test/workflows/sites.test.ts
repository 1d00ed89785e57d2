import { range } from 'd3-array';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { Project } from '../../src-main/store/project.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { addAreas } from '../../src-main/workflows/scenes/areas.ts';
import { placeScenes } from '../../src-main/workflows/scenes/place.ts';
import { searchScenes, searchState, searchWaiting } from '../../src-main/workflows/scenes/search-many.ts';
import { changeTargets } from '../../src-main/workflows/scenes/targets.ts';
import { comparePasses } from '../../src-main/workflows/sites/compare.ts';
import { placeInSite, renameSite } from '../../src-main/workflows/sites/membership.ts';
import { siteOffers } from '../../src-main/workflows/sites/offers.ts';
import { siteOverview } from '../../src-main/workflows/sites/overview.ts';
import { updateSite } from '../../src-main/workflows/sites/update.ts';
import { DetectionSettings, Time } from '../../src-preload/shared/terms.ts';
import { writeSpeckledScene } from '../detection/scenes.ts';
import { changeTrial } from '../support/change-trials.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { hasData, scratchFolder } from '../support/data.ts';
import { placeAt, writeDay } from '../support/depot.ts';
import { metresOf } from '../support/passes.ts';
import { newProject } from '../support/projects.ts';

const engines = new Engines(1);
afterAll(() => engines[Symbol.asyncDispose]());

const settings = DetectionSettings.parse({});

/** A searched site. Each day is its places, and what else is different about it. */
async function depot(project: Project, ...days: [number[], object?][]) {
  const folder = scratchFolder();
  const paths = days.map(([places, more], day) => writeDay(folder, day, places, more));
  const { ids } = await addScenes(engines.workers, project, { paths, site: 'Depot' }, UNWATCHED);
  await searchScenes(engines, project, { sceneIds: ids, settings }, UNWATCHED);
  const siteId = project.sites.named('depot').id;
  const changes = async (from = 0, to = 1) =>
    (await comparePasses(engines.workers, project, ids[from], ids[to])).changes.map((change) => ({
      ...change,
      place: placeAt(change.toId === null ? from : to, metresOf(change)),
    }));
  return {
    ...{ ids, paths, siteId, changes },
    byPlace: async (from?, to?) =>
      Object.fromEntries((await changes(from, to)).map(({ place, change }) => [place, change])),
    async totals() {
      await updateSite(engines.workers, project, siteId, UNWATCHED);
      return siteOverview(project, siteId).passes.map(({ counts }) =>
        counts.reduce((sum, { count }) => sum + count, 0),
      );
    },
  };
}

const give = (project, ids, command) => changeTargets(engines, project, ids, command, UNWATCHED);

test('the command line dates passes, searches them and lists their changes', async () => {
  const folder = scratchFolder();
  const project = join(folder, 'p.trihedral');
  const [first, second] = [writeDay(folder, 0, [0, 1, 2, 4]), writeDay(folder, 1, [0, 1, 2, 6], { time: undefined })];
  await cliJson('import', second, first, '--site', '=Depot', '--time', '2026-03-05T10:00+02:00', '-p', project);
  const found = await cliJson('detect', '--save', '--site', '=depot', '-p', project);
  expect(found.map(({ path }) => path)).toEqual([...Array(4).fill(first), ...Array(4).fill(second)]);

  const changes = await cliJson('changes', '--site', '=Depot', '-p', project);
  // The first file states its own time.
  expect(changes[0]).toMatchObject({ from: '2026-03-02T05:06:07.250Z', to: '2026-03-05T08:00:00.000Z', class: null });
  expect(changes.map((one) => [one.change, placeAt(one.toId ? 1 : 0, metresOf(one))]).sort()).toEqual([
    ['arrived', 6],
    ['departed', 4],
    ...[0, 1, 2].map((place) => ['unchanged', place]),
  ]);
  const arrival = found.find(({ id }) => id === changes[0].toId);
  expect([arrival.lon, arrival.lat]).toEqual([changes[0].lon, changes[0].lat]);

  await cliJson('assign', second, '--time', '2026-03-01', '-p', project);
  expect(await cliJson('sites', '-p', project)).toEqual([
    { site: '=Depot', scenes: 2, first: '2026-03-01T00:00:00.000Z', last: '2026-03-02T05:06:07.250Z' },
  ]);
  expect(await cliJson('sites', '=Depot', '-p', project)).toMatchObject([
    { scene: second, targets: 4, changes: null },
    { scene: first, counts: [{ class: null, count: 4 }], changes: { arrived: 1, departed: 1, unchanged: 3 } },
  ]);

  for (let step = 0; step < 2; step++) await cliJson('undo', '-p', project);
  expect(await runCli('changes', '--site', '=Depot', '-p', project)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no site named =Depot'),
  });
}, 60_000);

test.each([
  ['2026-03-04', '2026-03-04T00:00:00.000Z'],
  ['2026-03-04 05:06', '2026-03-04T05:06:00.000Z'],
  ['2026-03-04T05:06:07.25-0130', '2026-03-04T06:36:07.250Z'],
  ['2026-02-30', undefined],
  ['04/03/2026', undefined],
])('the time %s is %s', (text, time) => expect(Time.safeParse(text).data).toBe(time));

describe('nothing has departed', () => {
  test('beyond an edge, or where a pass is blank', async () => {
    using project = newProject();
    const cutShort = { middle: [-36, 0], turnDeg: 0, isBlank: (east, north) => east < -24 && north < 0 };
    const site = await depot(project, [[0, 1, 2, 3, 4, 5]], [[0, 1, 2, 3, 4], cutShort]);
    expect(await site.byPlace()).toEqual({
      ...{ 0: 'unchanged', 1: 'unchanged', 2: 'unchanged' },
      ...{ 3: 'not-covered', 4: 'not-covered', 5: 'departed' },
    });
  });

  test('where a detection is missing but the pixels show it, or the ground was left out', async () => {
    using project = newProject();
    const site = await depot(project, [[0, 1, 2, 3, 5]], [[0, 1, 2, 3]]);
    await give(project, [(await site.changes()).find(({ place }) => place === 1)!.toId], { kind: 'remove' });
    expect(await site.byPlace()).toMatchObject({ 1: 'unclear', 5: 'departed' });
    await addAreas(engines.workers, project, { kind: 'leave-out', scope: 'scene', sceneIds: [site.ids[1]] });
    expect(await site.byPlace()).toMatchObject({ 1: 'not-covered', 5: 'not-covered' });
  });
});

test('the ground co-registers passes that share no vehicle, and the targets those whose files are away', async () => {
  using project = newProject();
  const site = await depot(project, [[0, 1, 2]], [[1, 2, 3].map((place) => place + 4)], [[5, 6, 7, 0]]);
  const { registration, tally } = await comparePasses(engines.workers, project, site.ids[0], site.ids[1]);
  expect(tally).toEqual({ arrived: 3, departed: 3 });
  expect(Math.hypot(registration.offset[0] - 13, registration.offset[1] + 9)).toBeLessThan(1.5);

  renameSync(site.paths[2], `${site.paths[2]}.away`);
  const compare = () => comparePasses(engines.workers, project, site.ids[1], site.ids[2]);
  expect(await compare()).toMatchObject({ withPixels: false, tally: { arrived: 1, unchanged: 3 } });
  renameSync(`${site.paths[2]}.away`, site.paths[2]);
  expect(await compare()).toMatchObject({ withPixels: true });
});

test('a class that differs is a change, and one that is missing is none', async () => {
  using project = newProject();
  const site = await depot(project, [[0, 1, 2]], [[0, 1, 2]]);
  const [one, other] = await site.changes();
  await give(project, [one.fromId, other.fromId], { kind: 'label', name: 'A' });
  await give(project, [one.toId], { kind: 'label', name: 'B' });
  const [a, b] = ['A', 'B'].map((name) => project.classes.find(name));
  expect((await site.changes()).slice(0, 2)).toMatchObject([
    { change: 'changed-class', formerClassId: a, classId: b },
    { change: 'unchanged', classId: a },
  ]);
});

test('fixed clutter is dismissed once, in passes before and after, for as long as that stands', async () => {
  using project = newProject();
  const site = await depot(project, [[0, 1, 2, 3]], [[0, 1, 2, 3]], [[0, 1, 2, 3]]);
  const pylon = (await site.changes()).find(({ place }) => place === 2)!;
  await give(project, [pylon.toId], { kind: 'mark', decision: 'not-target' });
  expect(await site.totals()).toEqual([3, 3, 3]);
  expect(await site.byPlace(1, 2)).toEqual({ 0: 'unchanged', 1: 'unchanged', 3: 'unchanged' });
  await searchScenes(engines, project, { sceneIds: site.ids, settings }, UNWATCHED);
  expect(await site.totals()).toEqual([3, 3, 3]);

  await give(project, [pylon.fromId], { kind: 'label', name: null });
  expect(await site.totals()).toEqual([4, 3, 3]);
  placeInSite(project, [site.ids[2]], { site: null });
  expect(project.passes.counts(site.ids[2])[0].count).toBe(4);
  for (let step = 0; step < 3; step++) takeStep(project, 'undo');
  expect(await site.totals()).toEqual([4, 4, 4]);
});

test('a search of many scenes goes on where it was cancelled, and past a missing file', async () => {
  using project = newProject();
  const folder = scratchFolder();
  const paths = [0, 1, 2].map((day) => writeDay(folder, day, [0, 5]));
  const { ids } = await addScenes(engines.workers, project, { paths }, UNWATCHED);
  const controller = new AbortController();
  const job = { signal: controller.signal, report: (stage) => stage.startsWith('2 of 3') && controller.abort() };
  await expect(searchScenes(engines, project, { sceneIds: ids, settings }, job)).rejects.toThrow(/abort/i);
  expect(searchState(project, ids)).toEqual({ unsearched: ids.slice(1), waiting: ids.slice(1) });

  renameSync(paths[1], `${paths[1]}.away`);
  const rejected = await searchScenes(engines, project, { sceneIds: ids }, UNWATCHED);
  expect(rejected).toEqual([{ path: paths[1], reason: expect.stringContaining('no longer there') }]);
  expect(searchState(project, ids)).toEqual({ unsearched: [ids[1]], waiting: [] });
});

test('a long list of small scenes comes back in order, and a cancel leaves each done or waiting', async () => {
  using project = newProject();
  const paths = range(12).map((index) => join(scratchFolder(), `${index}.tif`));
  paths.forEach((path, index) => writeSpeckledScene(path, 200 + index, 200, [[80, 80, 110, 100]]));
  const { ids } = await addScenes(engines.workers, project, { paths }, UNWATCHED);
  const controller = new AbortController();
  const job = { signal: controller.signal, report: (stage) => stage.startsWith('7 of') && controller.abort() };
  await expect(searchScenes(engines, project, { sceneIds: ids, settings }, job)).rejects.toThrow(/abort/i);
  const { unsearched, waiting } = searchState(project, ids);
  expect(waiting).toEqual(expect.arrayContaining([...unsearched, ...ids.slice(6)]));
  expect(waiting).not.toContain(ids[3]);

  const done = await Array.fromAsync(searchWaiting(engines, project, ids, UNWATCHED));
  expect(done.map(({ path }) => path)).toEqual(paths);
  expect(ids.map((id) => project.sceneTargets.idsIn(id).length)).toEqual(ids.map(() => 1));
});

test('scenes that overlap are offered as a site, also those that format 1 kept with no place', async () => {
  using project = newProject();
  const folder = scratchFolder();
  const paths = [writeDay(folder, 0, []), writeDay(folder, 1, []), writeDay(folder, 2, [], { middle: [110, 0] })];
  const { ids } = await addScenes(engines.workers, project, { paths }, UNWATCHED);
  project.transaction(() => project.scenes.write(ids, { placement: null, fileTime: null }));
  expect(siteOffers(project)).toEqual([]);
  await placeScenes(engines.workers, project, UNWATCHED);
  expect(project.scenes.get(ids[1]).time).toBe('2026-03-03T05:06:07.250Z');
  expect(siteOffers(project)).toEqual([
    { sceneIds: ids.slice(0, 2), isNew: true, name: expect.stringMatching(/^48\.0+\d+°N/) },
  ]);

  placeInSite(project, [ids[0]], { site: 'A' });
  renameSite(project, project.sites.named('A').id, 'B');
  expect(siteOffers(project)).toEqual([{ sceneIds: [ids[1]], isNew: false, name: 'B' }]);
  takeStep(project, 'undo');
  expect(project.sites.list()).toMatchObject([{ name: 'A' }]);
});

test.skipIf(!hasData)(
  'passes of real chips, up to 10 m out, give their arrivals and departures',
  async () => {
    using project = newProject();
    const results = [];
    for (const layout of ['rows', 'most change'])
      results.push(...(await changeTrial(engines, project, { layout, split: 'test', seed: 11, passCount: 3 })));
    const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
    expect(total('truths')).toBeGreaterThan(50);
    expect(total('right') / total('truths')).toBeGreaterThan(0.9);
    expect(total('right') / total('reported')).toBeGreaterThan(0.9);
  },
  60_000,
);

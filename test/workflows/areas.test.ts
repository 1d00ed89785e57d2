import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { covers, pixelsIn } from '../../src-main/imagery/areas/mask.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { knownScenes } from '../../src-main/workflows/detector/scenes.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { addAreas, removeAreas, searchedGround } from '../../src-main/workflows/scenes/areas.ts';
import { searchScene } from '../../src-main/workflows/scenes/detections.ts';
import { cornersOf } from '../../src-preload/shared/oriented-box.ts';
import { DetectionSettings, type Box } from '../../src-preload/shared/terms.ts';
import { speckledScene, writeSpeckledScene } from '../detection/scenes.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { newProject } from '../support/projects.ts';
import { tiffOf } from '../support/tiff-writer.ts';

const engines = new Engines();
afterAll(() => engines[Symbol.asyncDispose]());
const folder = scratchFolder();

/** The last lies tiles away from the others. */
const BOXES = [
  [40, 100, 70, 120],
  [200, 100, 230, 120],
  [100, 1900, 130, 1920],
];
const DEG = 1e-5;

/** Its first column lies so many pixels east of 10 degrees. */
function writeLocated(name, eastPx) {
  const [width, height] = [320, 2000];
  const channels = [new Uint16Array(speckledScene(width, height, BOXES).values)];
  writeFileSync(join(folder, name), tiffOf({ width, height, channels }));
  writeFileSync(
    join(folder, name.replace('.tif', '.tfw')),
    [DEG, 0, 0, -DEG, 10 + (eastPx + 0.5) * DEG, 1 - DEG / 2].join('\n'),
  );
  writeFileSync(
    join(folder, name.replace('.tif', '.prj')),
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]',
  );
  return join(folder, name);
}

function writeArea(name, box: Box) {
  const ring = cornersOf(box).map(([x, y]) => [10 + x * DEG, 1 - y * DEG]);
  writeFileSync(join(folder, name), JSON.stringify({ type: 'Polygon', coordinates: [[...ring, ring[0]]] }));
  return join(folder, name);
}

const located = writeLocated('located.tif', 0);
const plain = join(folder, 'plain.tif');
writeSpeckledScene(plain, 320, 300, BOXES.slice(0, 2));
const [land, harbour] = [
  writeArea('land.geojson', [-500, -500, 150, 300]),
  writeArea('harbour.geojson', [0, 0, 320, 200]),
];
const foundAmong = (found) => BOXES.map(([x, y]) => found.some(({ box }) => Math.hypot(box[0] - x, box[1] - y) < 8));

async function projectWith(...paths) {
  const project = newProject();
  const { ids } = await addScenes(engines.workers, project, { paths }, UNWATCHED);
  const add = (kind, sceneId, more = {}) =>
    addAreas(engines.workers, project, { kind, scope: 'scene', sceneIds: [sceneId], ...more });
  return { project, ids, add, [Symbol.dispose]: () => project[Symbol.dispose]() };
}

test('areas limit a search, and are removed and undone', async () => {
  using made = await projectWith(located);
  const {
    project,
    add,
    ids: [id],
  } = made;
  const search = async () => {
    await searchScene(engines, project, id, DetectionSettings.parse({}), UNWATCHED);
    return foundAmong(project.sceneTargets.changes(id).changed);
  };
  await add('leave-out', id, { path: land, scope: 'project' });
  expect(await search()).toEqual([false, true, true]);
  await add('search', id, { outline: cornersOf([0, 0, 320, 200]) });
  expect(await search()).toEqual([false, true, false]);
  removeAreas(project, [project.areas.of(id)[0].id]);
  expect(await search()).toEqual([true, true, false]);
  for (const count of [2, 1, 0]) {
    takeStep(project, 'undo');
    expect(project.areas.of(id)).toHaveLength(count);
  }
  await expect(add('search', id, { path: writeArea('far.geojson', [900, 0, 990, 90]) })).rejects.toThrow(
    /No polygon of far/,
  );
});

test('the detector is told of reviewed ground, without what was left out when it was marked', async () => {
  using made = await projectWith(plain);
  const {
    project,
    add,
    ids: [id],
  } = made;
  expect(knownScenes(project)).toEqual([]);
  await add('leave-out', id, { outline: cornersOf([0, 0, 100, 300]) });
  await add('reviewed', id, { outline: cornersOf([50, 0, 200, 100]) });
  removeAreas(project, [project.areas.of(id)[0].id]);
  const [{ reviewed }] = knownScenes(project);
  expect([pixelsIn(reviewed), covers(reviewed, [75, 50]), covers(reviewed, [150, 50])]).toEqual([10_000, false, true]);
  await add('reviewed', id);
  expect(pixelsIn(knownScenes(project)[0].reviewed)).toBe(320 * 300);
  await expect(add('search', id, { path: land })).rejects.toThrow(/no positions/);
});

test("a site's area holds for each of its passes, and for no other scene", async () => {
  const shifted = join(folder, 'shifted.tif');
  writeLocated('shifted.tif', 50);
  writeSpeckledScene(shifted, 320, 400, []);
  using made = await projectWith(located, shifted);
  const { project, add, ids } = made;
  const siteId = project.sites.ensure('Port').id;
  project.scenes.write([ids[0]], { siteId });
  await add('search', ids[0], { scope: 'site', outline: cornersOf([100, 20, 200, 60]) });
  expect(project.areas.of(ids[1])).toEqual([]);
  project.scenes.write(ids, { siteId });
  expect(await searchedGround(engines.workers, project, ids[1])).toEqual([{ top: 20, bottom: 60, edges: [50, 150] }]);
});

test('the command line masks with files and no project, or with the areas of one', async () => {
  const { status, stdout, stderr } = await runCli(
    'detect',
    located,
    plain,
    '--within',
    harbour,
    '--leave-out',
    land,
    '--json',
  );
  expect(foundAmong([JSON.parse(stdout)])).toEqual([false, true, false]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/plain.tif.*no positions/)]);

  using made = await projectWith(located);
  const inProject = (...args) => cliJson(...args, '-p', made.project.path);
  await inProject('areas', located, '--add', 'leave-out', '--box', '150,0,320,300');
  expect(await inProject('areas')).toMatchObject([{ kind: 'leave-out', scope: 'scene', scene: located }]);
  expect(foundAmong(await inProject('detect', located))).toEqual([true, false, true]);
});

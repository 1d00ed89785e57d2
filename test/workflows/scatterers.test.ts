import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { amplitudeOf } from '../../src-main/imagery/pixels.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { WorkerPool } from '../../src-main/jobs/worker-pool.ts';
import { scatteringMap } from '../../src-main/scattering/map.ts';
import { applyCommand } from '../../src-main/workflows/labels/commands.ts';
import { Project } from '../../src-main/store/project.ts';
import { fillCache } from '../../src-main/workflows/scattering/cache.ts';
import { fitProject, scatterersInBoxes, viewScatterers } from '../../src-main/workflows/scattering/scatterers.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { drawTarget } from '../../src-main/workflows/scenes/targets.ts';
import { exactChip } from '../scattering/exact.ts';
import { writeComplex } from '../scattering/files.ts';
import { cliJson, jsonLines, runCli } from '../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../support/data.ts';
import { writePng } from '../support/image-writers.ts';
import { newProject } from '../support/projects.ts';

const chip = exactChip(
  [
    { x: 57.5, y: 61, amplitude: 50, phase: 1 },
    { x: 70, y: 72.25, amplitude: 90, phase: 0, lengthM: 1.5 },
  ],
  { clutterPower: 1 },
);
const CENTRES = [
  { x: expect.closeTo(57.5, 0.7), y: expect.closeTo(61, 0.7), lengthM: 0 },
  { x: expect.closeTo(70, 0.5), y: expect.closeTo(72.25, 0.7), lengthM: expect.closeTo(1.5, 0.7) },
];

const scratch = scratchFolder();
const folder = join(scratch, 'chips');
const [complex, magnitude] = [join(folder, 'a.npy'), join(folder, 'b.png')];
mkdirSync(folder);
writeComplex(complex, chip);
await writePng(magnitude, { ...chip, values: Uint8Array.from(amplitudeOf(chip), (value) => 4 * value) });

test.each(['complex', 'magnitude'])(
  "a box in a %s scene has its own centres, and not a brighter neighbour's",
  async (kind) => {
    const points = [58, 62, 71, 76].map((x, index) => ({
      x,
      y: 60 + 4 * (index % 2),
      amplitude: x < 70 ? 50 : 90,
      phase: index,
    }));
    const pair = exactChip(points, { clutterPower: 1 });
    const path = join(scratchFolder(), kind === 'complex' ? 'pair.npy' : 'pair.png');
    if (kind === 'complex') writeComplex(path, pair);
    else await writePng(path, { ...pair, values: Uint8Array.from(amplitudeOf(pair), (value) => 2 * value) });
    await using engines = new Engines(1);
    using project = newProject();
    const [sceneId] = (await addScenes(engines.workers, project, { paths: [path] }, UNWATCHED)).ids;
    const box = [54, 55, 67, 70];
    const columns = ({ centres }) => centres.map(({ x }) => Math.round(x)).sort();

    const [inBox] = await scatterersInBoxes(engines.workers, project, { sceneId, boxes: [box] });
    expect(Math.max(...columns(inBox))).toBeLessThan(69);
    expect(columns(inBox)).toEqual(expect.arrayContaining([58, 62]));
    const [chipId] = (await drawTarget(engines, project, { sceneId, box, command: { kind: 'label', name: 'A' } })).ids;
    for (const subject of [{ sceneId, box }, { chipId }]) {
      const found = columns(await viewScatterers(engines.workers, project, { subject, count: 2 }));
      expect(found.map((x) => x < 69)).toEqual([true, true]);
    }
    const [ofProject] = await Array.fromAsync(fitProject(engines.workers, project, UNWATCHED));
    expect(Math.max(...columns(ofProject))).toBeLessThan(69);
  },
);

describe('the command', () => {
  test('fits a folder, reports the bad file, and saves CSV and pictures', async () => {
    const [bad, csv, pictures] = ['bad.tif', 'out.csv', 'pictures'].map((name) => join(scratch, name));
    writeFileSync(bad, 'no image');
    const { status, stdout, stderr } = await runCli(
      'scatterers',
      folder,
      bad,
      '--json',
      '-o',
      csv,
      '--pictures',
      pictures,
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining('bad.tif: not an image')]);
    const fits = jsonLines(stdout);
    expect(fits).toMatchObject([
      { path: complex, kind: 'asc', centres: CENTRES },
      { path: magnitude, kind: 'bright-points' },
    ]);

    const lines = readFileSync(csv, 'utf8').trim().split('\r\n');
    expect(lines).toHaveLength(3 + fits[1].centres.length);
    expect(lines[1]).toContain(`a.npy,asc,${fits[0].centres[0].x},${fits[0].centres[0].y},,,`);
    expect(lines.at(-1)).toContain('bright-points');
    expect(readdirSync(pictures)).toEqual(['a scatterers.png', 'b scatterers.png']);
    const png = readFileSync(join(pictures, 'a scatterers.png'));
    expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1920, 672]);
  });

  test('takes a box, a count and a spacing, and answers in the pixels of the file', async () => {
    const [fit] = await cliJson('scatterers', complex, '--box', '30,35,100,200', '--count', '2', '--spacing', '0.4');
    expect(fit.region).toEqual({ x: 30, y: 35, width: 70, height: 93 });
    expect(fit.centres).toMatchObject([CENTRES[0], { ...CENTRES[1], lengthM: expect.closeTo(3, 0.4) }]);
  });

  test.each([
    [['--count', '0'], 'from 1 to 1000'],
    [['--out', 'centres.txt'], '.csv, .geojson or .png'],
    [['--out', magnitude], 'exists'],
    [['--box', '200,200,300,300'], 'outside the image'],
  ])('refuses %j', async (options, cause) => {
    expect(await runCli('scatterers', complex, ...options)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  test('never writes over the image that it read', async () => {
    const before = readFileSync(magnitude);
    expect((await runCli('scatterers', magnitude, '--out', magnitude, '--overwrite')).stderr).toContain(
      'a source image',
    );
    expect(readFileSync(magnitude).equals(before)).toBe(true);
  });

  test.skipIf(!hasData)('gives every file of every format a result or a reason', async () => {
    const { stdout, stderr } = await runCli('scatterers', dataPath('formats'), '--json');
    const fits = jsonLines(stdout);
    expect(fits.filter(({ kind }) => kind === 'asc').length).toBeGreaterThan(20);
    for (const { explained, centres } of fits) {
      expect(explained >= 0 && explained <= 1).toBe(true);
      expect(centres.every(({ x, y, amplitude, lengthM }) => [x, y, amplitude, lengthM].every(Number.isFinite))).toBe(
        true,
      );
    }
    expect(
      stderr
        .trim()
        .split('\n')
        .filter((line) => !line.startsWith(dataPath('formats'))),
    ).toEqual([]);
  });
});

describe("a project's cache", () => {
  const workers = new WorkerPool();
  afterAll(() => workers.close());

  test('is filled once, and again for a chip whose geometry has changed', async () => {
    const path = join(scratch, 'cache.trihedral');
    await cliJson('import', folder, '--project', path);
    expect(await cliJson('scatterers', '--project', path)).toMatchObject([
      { centres: CENTRES },
      { kind: 'bright-points' },
    ]);

    using project = new Project(path);
    const ids = project.search.ids({});
    const run = vi.spyOn(workers, 'run');
    const expectMaps = async () => {
      await fillCache(workers, project, ids, UNWATCHED);
      const maps = ids.map((id) => project.scatterers.map(id));
      expect(maps.map((map) => map.join())).toEqual(ids.map((id) => scatteringMap(project.chips.read(id)).join()));
    };
    await expectMaps();
    expect(run).not.toHaveBeenCalled();

    applyCommand(project, [ids[0]], { kind: 'geometry', geometry: { rangeDirection: 'left' } });
    await expectMaps();
    await expectMaps();
    expect(run).toHaveBeenCalledOnce();
  });
});

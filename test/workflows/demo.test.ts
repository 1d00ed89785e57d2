import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { placementsOf, SCENES } from '../../src-main/scattering/simulator/demo-layout.ts';
import { Project } from '../../src-main/store/project.ts';
import { createDemo } from '../../src-main/workflows/demo/demo.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';

test('the command teaches the new type, and leaves a simulated project with a georeferenced scene', async () => {
  const folder = scratchFolder();
  const [path, taken] = [join(folder, 'demo.trihedral'), join(folder, 'Day 1 (demo).tif')];
  writeFileSync(taken, 'mine');
  const [run] = await cliJson('demo', '--project', path);
  expect(run.classes).toHaveLength(5);
  expect(run.first.detected).toBeGreaterThanOrEqual(run.first.vehicles);
  expect(run.labelled).toBeGreaterThanOrEqual(30);
  // The guide has the analyst label every unknown, so few of them may be anything else.
  expect(run.first.unknown - run.labelled).toBeLessThanOrEqual(2);
  expect(run.later.recognised).toBeGreaterThanOrEqual(run.later.ofNewType - 1);
  expect(run.evaluation.accuracy.value).toBeGreaterThan(0.95);
  // All 36 of the new type and the 5 of one other have left, 15 stay, and day 2 lies 7 m out.
  expect(run.changes).toMatchObject({ arrived: 8, departed: 41 });
  expect(readFileSync(run.briefing, 'utf8')).toContain('Simulated depot');
  expect(readFileSync(taken, 'utf8')).toBe('mine');
  {
    using project = new Project(path);
    expect(project.demo.isSimulated()).toBe(true);
    expect(project.demo.progress()).toMatchObject({
      labelled: run.labelled,
      trained: 0,
      approved: 1,
      recognised: run.later.recognised,
    });
  }

  const [{ x, y }] = placementsOf(SCENES[0]);
  const box = [x - 48, y - 48, x + 48, y + 48].map(Math.round).join();
  const out = join(folder, 'centres.geojson');
  await cliJson('scatterers', join(folder, 'Day 1 (demo 2).tif'), '--box', box, '--count', '25', '--out', out);
  const { features } = JSON.parse(readFileSync(out, 'utf8'));
  expect(features).toHaveLength(25);
  for (const { geometry, properties } of features) {
    expect(geometry.type).toBe(properties.lengthM > 0 ? 'LineString' : 'Point');
    // The corner lies 100 km west of 3° E and 100 km north of the equator, and a degree is about 111 km.
    const [lon, lat] = geometry.coordinates.flat();
    expect(lon).toBeCloseTo(2.1012 + (0.2 * x) / 111_300, 3.6);
    expect(lat).toBeCloseTo(0.9046 - (0.2 * y) / 110_600, 3.6);
  }

  expect(await runCli('demo', '--project', path)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('exists'),
  });
}, 120_000);

test('a demo that is cancelled leaves no file', async () => {
  const folder = scratchFolder();
  await using engines = new Engines();
  const controller = new AbortController();
  const job = { signal: controller.signal, report: (_, fraction) => fraction > 0 && controller.abort() };
  await expect(createDemo(engines, join(folder, 'demo.trihedral'), job)).rejects.toThrow(/abort/i);
  expect(readdirSync(folder)).toEqual([]);
});

// Imagery that states no range direction, through the commands.
import { globSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { rotated } from '../../src-main/evaluation/experiments/rotation.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { Project } from '../../src-main/store/project.ts';
import { writeVehicle } from '../e2e/vehicles.ts';
import { startApp } from '../support/api.ts';
import { cliJson, jsonLines, runCli } from '../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../support/data.ts';
import { writePng, writeTiff16 } from '../support/image-writers.ts';
import { writeNorthUpScene } from '../support/north-up-scene.ts';

const near = (angleDeg) => expect.toSatisfy((found) => Math.abs(found - angleDeg) < 3, `near ${angleDeg}`);
const namedT72 = (answers) => answers.filter(({ label }) => label === 'T72').length;

describe.skipIf(!hasData)('turned MSTAR tanks', () => {
  const folder = scratchFolder();
  const [project, turned, scene] = ['p.trihedral', 'turned', 'scene.tif'].map((name) => join(folder, name));

  beforeAll(async () => {
    writeVehicle(join(folder, 'known', 'BTR70'), 1, 'train', 100);
    writeVehicle(join(folder, 'known', 'T72'), 2, 'train', 200);
    await cliJson('import', join(folder, 'known'), '--role', 'train', '-p', project);
    await cliJson('update', '-p', project, '--approve');
    const files = globSync(dataPath('mstar-soc/test/T72/*')).sort();
    const chips = await Promise.all(files.filter((_, i) => i % 8 === 0).map((path) => readChipFile(path)));
    mkdirSync(turned);
    chips.forEach((chip, i) =>
      writePng(join(turned, `${i}.png`), { ...chip, values: new Uint8Array(rotated(chip, 13).values) }),
    );
    writeNorthUpScene(scene, chips, { bearingDeg: 235, depressionDeg: 15, withMetadata: false });
  });

  test('are named in a folder and in a scene, with no setting', async () => {
    expect(namedT72(await cliJson('classify', turned, '-p', project))).toBeGreaterThan(21);
    expect(namedT72(await cliJson('detect', scene, '-p', project))).toBeGreaterThan(18);
  });

  test('are inspected and imported with the same estimate, which the user can overrule', async () => {
    const [found] = await cliJson('inspect', scene);
    expect(found).toMatchObject({ geometry: { rangeDirection: near(235) }, origins: { rangeDirection: 'estimated' } });
    expect((await cliJson('inspect', scene, '--range-direction', '-120'))[0].geometry.rangeDirection).toBe(240);

    const other = join(folder, 'other.trihedral');
    await cliJson('import', turned, scene, '-p', other);
    using imported = new Project(other);
    const [{ id }] = imported.scenes.list();
    expect(imported.scenes.get(id).options.estimated).toEqual({ rangeDirection: found.geometry.rangeDirection });
    expect(imported.chips.read(imported.search.ids({})[0])).toMatchObject({
      geometry: { rangeDirection: near(13) },
      origins: { rangeDirection: 'estimated' },
    });
  });

  test('in a large scene, the app estimates after it has added it, and before it cuts any chip', async () => {
    const [large, { width, height, values }] = [join(folder, 'large.tif'), await readChipFile(scene)];
    const rowAt = (y) => Uint16Array.from({ length: 2 * width }, (_, x) => values[(y % height) * width + (x % width)]);
    writeTiff16(large, 2 * width, 2 * height, rowAt);
    await using app = await startApp(join(folder, 'app.trihedral'));
    const { scenes, geometry, targets, chips } = app.api;
    const [id] = (await scenes.add({ paths: [large] })).ids;
    const estimated = async () => (await geometry.ofScene({ id })).options.estimated;
    expect(await estimated()).toBeNull();

    const { ids } = await targets.draw({ sceneId: id, box: [500, 500, 540, 540] });
    expect((await chips.details({ id: ids[0] })).geometry.rangeDirection).toEqual(near(235));
    for (const take of [targets.undo, targets.undo, targets.redo]) await take();
    await expect.poll(estimated, { timeout: 20_000 }).toEqual({ rangeDirection: near(235) });
  });

  test('one chip alone is unknown, with the cause and the remedy', async () => {
    const chip = await readChipFile(join(turned, '3.png'));
    writePng(join(folder, 'alone.png'), { ...chip, values: chip.values.toReversed() });
    const { stdout, stderr } = await runCli('classify', join(folder, 'alone.png'), '-p', project, '--json');
    expect(jsonLines(stdout)[0].label).toBeNull();
    expect(stderr).toMatch(/shadows are assumed to fall upwards.*--range-direction/);
  });
});

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { planImport } from '../../src-main/imagery/datasets/plan.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { detect } from '../../src-main/workflows/scenes/detect.ts';
import { DetectionSettings } from '../../src-preload/shared/terms.ts';
import { matches, mosaicOf } from '../detection/scenes.ts';
import { seaScene } from '../detection/terrain.ts';
import { cliJson } from '../support/cli.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { writePng, writeTiff16 } from '../support/image-writers.ts';
import type { BenchContext, Benchmark } from './benchmark.ts';

/** The side of the square that each chip gets. */
const MOSAICS = { butted: 112, scattered: 224 };

const settings = DetectionSettings.parse({});

const share = (name, part, whole, goal?) => ({
  name: `${name} (${part} of ${whole})`,
  value: (100 * part) / whole,
  unit: '%',
  goal,
});

async function vehicles({ report }: BenchContext, chips, folder) {
  const project = join(folder, 'mstar.trihedral');
  await cliJson('import', dataPath('mstar-soc', 'train'), '--project', project);
  await cliJson('update', '--project', project, '--approve');
  for (const [name, square] of Object.entries(MOSAICS)) {
    const { objects, ...pixels } = mosaicOf(chips, square);
    writePng(join(folder, `${name}.png`), pixels);
    const detections = await cliJson('detect', join(folder, `${name}.png`), '--project', project);
    const found = matches(objects, detections);
    const right = (field) => found.filter(({ object, detection }) => detection[field] === object.label).length;
    report(share(`${name} mosaic: found`, found.length, objects.length));
    report(share(`${name} mosaic: found, with the right best class`, right('best'), objects.length));
    report(share(`${name} mosaic: found and rightly labelled`, right('label'), objects.length, 'target 97'));
    report(share(`${name} mosaic: detections that are vehicles`, found.length, detections.length, 'target 98'));
    report(
      share(
        `${name} mosaic: labels that are right`,
        right('label'),
        detections.filter(({ label }) => label).length,
        'target 98',
      ),
    );
  }
}

/** Generated ships, 40 pixels long and 15 dB above the sea unless it says otherwise. */
const SEAS = {
  'faint ships (11 dB)': { contrastDb: 11 },
  'spiky sea (shape 0.4, 20 dB)': { shape: 0.4, contrastDb: 20 },
  'ships of 5 pixels (22 dB)': { lengthPx: 5, contrastDb: 22 },
  'ships of 250 pixels': { lengthPx: 250, squares: 4 },
  'sampled three times too finely': { grainPx: 3, lengthPx: 80 },
  'a coast with a town (18 dB)': { coast: true, contrastDb: 18 },
};

async function seas({ report }: BenchContext, folder) {
  await using engines = new Engines();
  for (const [index, [name, kind]] of Object.entries(SEAS).entries()) {
    const { width, height, values, objects } = seaScene({ ...kind, seed: 2 });
    const path = join(folder, `sea-${index}.tif`);
    writeTiff16(path, width, height, (y) => new Uint16Array(values.subarray(y * width, (y + 1) * width)));
    const detections = (await Array.fromAsync(detect(engines, { path, settings }, UNWATCHED))).flat();
    const found = matches(objects, detections, 0.3).length;
    report(share(`${name}: found`, found, objects.length));
    report(share(`${name}: precision`, found, detections.length));
  }
}

async function annotated({ report }: BenchContext, name, sets, minOverlap, goals = [], options = []) {
  const paths = sets.map((set) => dataPath('scenes', set));
  const [{ items }, detections] = [await planImport(paths), await cliJson('detect', ...paths, ...options)];
  const found = sum(
    items,
    ({ path, objects }) =>
      matches(
        objects,
        detections.filter((one) => one.path === path),
        minOverlap,
      ).length,
  );
  report(
    share(
      `${name}: found`,
      found,
      sum(items, ({ objects }) => objects.length),
      goals[0],
    ),
  );
  report(share(`${name}: precision`, found, detections.length, goals[1]));
}

/** 16-bit scenes of real vehicles and ground, 20 vehicles to the megapixel, read from the page cache. */
async function speed({ report }: BenchContext, chips, folder) {
  const texture = mosaicOf(chips.filter((_, index) => index % 6 === 0).slice(0, 400), MOSAICS.scattered);
  await using engines = new Engines();
  for (const [width, height, isWarmUp] of [
    [4000, 4000, true],
    [7900, 5400],
    [25000, 17000],
  ]) {
    const path = join(folder, `${width}.tif`);
    const row = new Uint16Array(width);
    writeTiff16(path, width, height, (y) => {
      const start = (y % texture.height) * texture.width;
      for (let x = 0; x < width; x++) row[x] = 100 * texture.values[start + (x % texture.width)];
      return row;
    });
    const [start, cpu] = [performance.now(), process.cpuUsage()];
    await Array.fromAsync(detect(engines, { path, settings }, UNWATCHED));
    const [wallUs, { user, system }] = [1000 * (performance.now() - start), process.cpuUsage(cpu)];
    rmSync(path);
    if (isWarmUp) continue;
    const name = `${width} x ${height}, no model`;
    report({ name, value: (width * height) / wallUs, unit: 'Mpx/s', goal: 'at least 20, at any size' });
    report({ name: `${name}, by processor time`, value: (width * height) / (user + system), unit: 'Mpx/s a core' });
    report({ name: `${name}, peak memory so far`, value: process.resourceUsage().maxRSS / 1024, unit: 'MB' });
  }
}

const detection: Benchmark = async (context) => {
  const folder = scratchFolder();
  const chips = [];
  for (const { path, label } of (await planImport([dataPath('mstar-soc', 'test')])).items)
    chips.push({ label, chip: await readChipFile(path) });
  await speed(context, chips, folder);
  await vehicles(context, chips, folder);
  await annotated(context, 'ships and ssdd-coco, IoU 0.3', ['ships', 'ssdd-coco'], 0.3, ['target 85', 'target 70']);
  await annotated(context, 'ships and ssdd-coco, IoU 0.5', ['ships', 'ssdd-coco'], 0.5);
  await annotated(context, 'aircraft, centre in box', ['aircraft'], 0);
  await annotated(context, 'aircraft, IoU 0.3', ['aircraft'], 0.3);
  await annotated(context, 'aircraft, --min-size 30, centre in box', ['aircraft'], 0, [], ['--min-size', '30']);
  await seas(context, folder);
  rmSync(folder, { recursive: true });
};

export default detection;

// What the learned detector's benchmarks share: training on annotated scenes, and searching others.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { sum } from 'd3-array';
import { LEAST_SCORE } from '../../src-main/detection/learned/decode.ts';
import { averagePrecision, matched, precisionCurve } from '../../src-main/detection/precision.ts';
import { planImport } from '../../src-main/imagery/datasets/plan.ts';
import type { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { simulateFarmland } from '../../src-main/scattering/simulator/demo-data.ts';
import { farmland } from '../../src-main/scattering/simulator/farmland.ts';
import { planDetector } from '../../src-main/workflows/detector/plan.ts';
import { detectorIn } from '../../src-main/workflows/detector/stored.ts';
import { trainDetector } from '../../src-main/workflows/detector/train.ts';
import { bringIn } from '../../src-main/workflows/imports/import.ts';
import { detect } from '../../src-main/workflows/scenes/detect.ts';
import { DetectionSettings } from '../../src-preload/shared/terms.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { newProject } from '../support/projects.ts';
import type { BenchContext } from './benchmark.ts';

export const annotated = async (set) => (await planImport([dataPath('scenes', set)])).items;

export async function ssdd() {
  const all = await annotated('ssdd');
  const inshore = new Set(readFileSync(dataPath('scenes/ssdd/ImageSets/Main/test_inshore.txt'), 'utf8').split(/\s+/));
  const [train, test] = ['train', 'test'].map((role) => all.filter((item) => item.role === role));
  return { all, train, test, isInshore: ({ path }) => inshore.has(parse(path).name) };
}

export function farms(seeds: number[]) {
  const folder = scratchFolder();
  return seeds.map((seed) => {
    const path = join(folder, `${seed}.tif`);
    writeFileSync(path, simulateFarmland(seed));
    return { path, objects: farmland(seed).targets, isComplete: true };
  });
}

/** On all these scenes but those whose role is `test`. */
export async function trainedOn(
  engines: Engines,
  scenes,
  { earlier = undefined, minutes = undefined, job = UNWATCHED } = {},
) {
  using project = newProject();
  const items = scenes.map((scene) => ({ ...scene, role: scene.role ?? 'train' }));
  await bringIn(engines.workers, project, { items, rejected: [] }, { paths: [] }, UNWATCHED);
  const trained = await trainDetector(engines, project, planDetector(project, earlier), { minutes }, job);
  trained.cleanUp();
  return trained;
}

/** Each scene with its detections, down to the least score. Without a detector, the CFAR searches. */
export function searched(engines: Engines, scenes, detector?) {
  const settings = DetectionSettings.parse({ minScore: detector && LEAST_SCORE });
  return Array.fromAsync(scenes, async ({ path, objects }) => {
    const found = (await Array.fromAsync(detect(engines, { path, settings, detector }, UNWATCHED))).flat();
    const matches = matched(
      found,
      objects.map(({ box }) => box),
    );
    return { path, objects, matches, threshold: detector ? detectorIn(detector).minScore : 0 };
  });
}

const targetsIn = (results): number => sum(results as { objects: unknown[] }[], ({ objects }) => objects.length);

export const apOf = (results) =>
  100 *
  averagePrecision(
    precisionCurve(
      results.flatMap(({ matches }) => matches),
      targetsIn(results),
    ),
  );

export function reportSearch({ report }: Pick<BenchContext, 'report'>, name, results, goal?) {
  const given = results.flatMap(({ matches, threshold }) => matches.filter(({ score }) => score >= threshold));
  const found = given.filter(({ target }) => target !== null).length;
  report({
    name: `${name} (${found} of ${targetsIn(results)} found, ${given.length - found} false)`,
    value: apOf(results),
    unit: 'AP',
    goal,
  });
}

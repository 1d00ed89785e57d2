import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { encodeModelFile, readModelFile } from '../../src-main/recognition/model-file.ts';
import { planDetector } from '../../src-main/workflows/detector/plan.ts';
import { detectorIn } from '../../src-main/workflows/detector/stored.ts';
import { addScenes, runImport } from '../../src-main/workflows/imports/import.ts';
import { groupChips } from '../../src-main/workflows/labels/group-chips.ts';
import { liveModel } from '../../src-main/workflows/models/classifier.ts';
import { approve, rollBack } from '../../src-main/workflows/models/decide.ts';
import { exportModel, importModel } from '../../src-main/workflows/models/hand-over.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { update } from '../../src-main/workflows/models/update.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { detect } from '../../src-main/workflows/scenes/detect.ts';
import { searchScene } from '../../src-main/workflows/scenes/detections.ts';
import { changeTargets } from '../../src-main/workflows/scenes/targets.ts';
import { DetectionSettings } from '../../src-preload/shared/terms.ts';
import { matches, writeSpeckledScene } from '../detection/scenes.ts';
import { cliJson } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips, TARGET_NAMES } from '../support/generated-chips.ts';
import { addChips, newProject } from '../support/projects.ts';

// These targets are easy, and a few seconds of training will do.
const budget = vi.hoisted(() => ({ steps: 160 }));
vi.mock('../../src-main/detection/learned/budget.ts', () => ({ usualBudget: () => ({ ...budget }) }));

const engines = new Engines();
afterAll(() => engines[Symbol.asyncDispose]());

/** Long targets, and square decoys that are as bright. */
function writeScene(path, seed) {
  const placeOf = (index) => [
    30 + 80 * (index % 3) + ((7 * seed * index) % 15),
    30 + 70 * Math.floor(index / 3) + ((5 * seed + index) % 15),
  ];
  const [targets, decoys] = [0, 1].map((kind) =>
    range(kind, 6, 2).map((index) => {
      const [[x, y], length] = [placeOf(index), 26 + ((seed + 3 * index) % 10)];
      return kind
        ? [x, y, x + 12, y + 12]
        : (index + seed) % 4 < 2
          ? [x, y, x + length, y + 10]
          : [x, y, x + 10, y + length];
    }),
  );
  writeSpeckledScene(path, 280, 180, [...targets, ...decoys], { seed: Math.sqrt(seed / 100) });
  return targets.map((box) => ({ box }));
}

async function annotatedProject(seeds, project = newProject()) {
  const folder = scratchFolder();
  for (const name of ['images', 'labelTxt']) mkdirSync(join(folder, name));
  for (const seed of seeds) {
    const lines = writeScene(join(folder, 'images', `${seed}.tif`), seed).map(
      ({ box: [x0, y0, x1, y1] }) => `${[x0, y0, x1, y0, x1, y1, x0, y1].join(' ')} barge 0`,
    );
    writeFileSync(join(folder, 'labelTxt', `${seed}.txt`), lines.join('\n'));
  }
  await runImport(engines.workers, project, { paths: [folder] }, UNWATCHED);
  await groupChips(engines.workers, project, UNWATCHED);
  return project;
}

const [fresh, modelFile] = ['fresh.tif', 'fleet.trimodel'].map((name) => join(scratchFolder(), name));
const freshTargets = writeScene(fresh, 9);
const WITH_DETECTOR = { learnDetector: {} };
let project;
const resumedSteps: number[] = [];

beforeAll(async () => {
  project = await annotatedProject([1, 2, 3, 4]);
  approve(project, await update(engines, project, {}, UNWATCHED), {});
  const cancel = new AbortController();
  const cancelling = {
    signal: cancel.signal,
    // The first report comes with a checkpoint. When the next is made depends on the machine.
    report: (_, __, curves) => void (curves && cancel.abort()),
  };
  await expect(update(engines, project, WITH_DETECTOR, cancelling)).rejects.toThrow();
  expect(project.versions.all()).toHaveLength(1);
  await update(engines, project, WITH_DETECTOR, {
    ...UNWATCHED,
    report: (_, __, curves) => void (curves && resumedSteps.push(curves.points.at(-1)!.step)),
  });
  await exportModel(project, 2, modelFile);
}, 240_000);

test('a cancelled training goes on from its checkpoint', () => {
  expect(resumedSteps[0]).toBeGreaterThan(1);
  expect(resumedSteps.at(-1)).toBe(budget.steps);
});

test('the review measures it beside the CFAR on a scene that did not teach it', () => {
  const { detector, concerns } = reviewOf(project, 2);
  expect(detector).toMatchObject({
    ...{ isNew: true, stale: false, taught: { scenes: 3, targets: 9, dismissals: 0 } },
    figures: { kind: 'learned', scenes: 1, targets: 3, found: 3, falseAlarms: 0, averagePrecision: 1 },
    live: { kind: 'cfar', scenes: 1, targets: 3, found: 3, falseAlarms: 3 },
  });
  expect(concerns.filter(({ kind }) => kind === 'detector')).toEqual([]);
});

test('the command searches with the detector of a model file, unless it is told otherwise', async () => {
  const found = await cliJson('detect', fresh, '--model', modelFile, '--spacing', '2', '--plane', 'ground');
  expect([found.length, matches(freshTargets, found, 0.5).length]).toEqual([3, 3]);
  for (const { object, detection } of matches(freshTargets, found)) {
    const [across, down] = [0, 1].map((axis) => 2 * (object.box[axis + 2] - object.box[axis]));
    expect(detection.lengthM / Math.max(across, down)).toBeCloseTo(1, 0);
    expect(Math.abs(Math.sin((detection.headingDeg * Math.PI) / 180))).toBeCloseTo(across > down ? 1 : 0, 0);
  }
  expect(await cliJson('detect', fresh, '--model', modelFile, '--cfar')).toHaveLength(6);
  expect(await cliJson('detect', fresh, '--model', modelFile, '--min-score', '1')).toEqual([]);
});

test('it keeps to the ground that is to be searched', async () => {
  const { detector } = project.versions.model(project.versions.get(2));
  const within = [{ top: 0, bottom: 85, edges: [0, 280] }];
  const request = { path: fresh, settings: DetectionSettings.parse({}), detector, within };
  const found = (await Array.fromAsync(detect(engines, request, UNWATCHED))).flat();
  expect([found.length, matches(freshTargets.slice(0, 2), found, 0.5).length]).toEqual([2, 2]);
});

test('it outlasts an update of the classes, searches once it is approved, and goes with a roll back', async () => {
  const { hash } = project.versions.model(project.versions.get(2)).detector;
  addChips(project, TARGET_NAMES[0], generatedChips(TARGET_NAMES[0], 6));
  await groupChips(engines.workers, project, UNWATCHED);
  const version = await update(engines, project, {}, UNWATCHED);
  const [sceneId] = (await addScenes(engines.workers, project, { paths: [fresh] }, UNWATCHED)).ids;
  const count = async () => {
    await searchScene(engines, project, sceneId, DetectionSettings.parse({}), UNWATCHED);
    return project.sceneTargets.changes(sceneId).changed.length;
  };
  approve(project, version, {});
  expect([liveModel(project).detector.hash, await count()]).toEqual([hash, 3]);
  rollBack(project, undefined, {});
  expect([liveModel(project).detector, await count()]).toEqual([undefined, 6]);
});

test('a scene that nobody has reviewed teaches its decisions, and no empty ground', async () => {
  using own = newProject();
  const [sceneId] = (await addScenes(engines.workers, own, { paths: [fresh] }, UNWATCHED)).ids;
  expect(planUpdate(own, WITH_DETECTOR).obstacle).toMatch(/learns from boxes/);
  await searchScene(engines, own, sceneId, DetectionSettings.parse({}), UNWATCHED);
  const [first, second] = own.sceneTargets.changes(sceneId).changed;
  await changeTargets(engines, own, [first.id], { kind: 'label', name: 'barge' }, UNWATCHED);
  await changeTargets(engines, own, [second.id], { kind: 'mark', decision: 'not-target' }, UNWATCHED);
  const { training, obstacle } = planDetector(own);
  expect(training).toMatchObject([
    { targets: [{ box: first.box }], dismissed: [second.box], undecided: { length: 4 }, reviewed: [] },
  ]);
  expect(obstacle).toMatch(/fully reviewed/);
});

test('it goes on from a model file with none of the old scenes, and says what it has kept', async () => {
  using other = await annotatedProject([5]);
  approve(other, await importModel(engines.compute, other, modelFile, UNWATCHED), {});
  budget.steps = 15;
  const version = await update(engines, other, WITH_DETECTOR, UNWATCHED);
  const { detector, concerns } = reviewOf(other, version);
  expect(detector.retention.targets).toBeGreaterThan(3);
  expect(detector.retention.after).toBeGreaterThan(0.8);
  expect(concerns[0].text).toMatch(/detector was not measured/);
  const record = other.versions.model(other.versions.get(version)).detector;
  expect([record.chipHashes.length, new Set(detectorIn(record).exemplars.map(({ scene }) => scene)).size]).toEqual([
    4, 4,
  ]);
});

test('a model file whose detector is not one is refused', async () => {
  const { provenance, ...model } = await readModelFile(modelFile);
  const path = join(scratchFolder(), 'odd.trimodel');
  writeFileSync(path, encodeModelFile({ ...model, detector: model.classes[0].learned }, provenance));
  await expect(readModelFile(path)).rejects.toThrow(/damaged|later kind/);
});

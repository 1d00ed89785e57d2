import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { least } from 'd3-array';
import { afterAll, expect, test } from 'vitest';
import type { TrainingCurves } from '../../src-preload/shared/terms.ts';
import { appFolder } from '../../src-main/home.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED, type Job } from '../../src-main/jobs/job.ts';
import { featureMapOf } from '../../src-main/workflows/review/feature-map.ts';
import { reviewOf } from '../../src-main/workflows/review/review.ts';
import { generatedChips, TARGET_NAMES } from '../support/generated-chips.ts';
import { addChips, newProject, update } from '../support/projects.ts';

const engines = new Engines();
const { compute } = engines;
afterAll(() => engines[Symbol.asyncDispose]());

function projectWith(trainingChips: number) {
  const project = newProject();
  for (const target of [0, 1]) {
    addChips(project, TARGET_NAMES[target], generatedChips(target, trainingChips), 'train');
    addChips(project, TARGET_NAMES[target], generatedChips(target, 4, { seed: 2 }), 'test');
  }
  return project;
}

/** A job that notes each step of the training, and acts once at the second. */
function watcher(atSecondStep?: () => void, signal = UNWATCHED.signal) {
  const [steps, stages]: [number[], string[]] = [[], []];
  const job: Job = {
    signal,
    report(stage: string, _fraction?: number, curves?: TrainingCurves) {
      if (!curves) return;
      stages.push(stage);
      if (steps.push(curves.points.at(-1)!.step) === 2) atSecondStep?.();
    },
  };
  return { job, steps, stages };
}

const checkpoints = () => {
  const folder = join(appFolder('cache'), 'checkpoints');
  return existsSync(folder) ? readdirSync(folder) : [];
};

test(
  'the paper preset lowers its loss, and goes on from its checkpoint after a kill',
  { timeout: 180_000 },
  async () => {
    const project = projectWith(3);
    const { job, steps } = watcher(() => process.kill(compute.pid!, 'SIGKILL'));
    const version = await update(compute, project, { method: 'mpfr', settings: { preset: 'paper', epochs: 6 } }, job);

    expect(steps.filter((step) => step === 1)).toHaveLength(1);
    expect(steps.at(-1)).toBe(6);
    const { points } = reviewOf(project, version).extractor!.curves;
    expect(points.map(({ step }) => step)).toEqual([1, 2, 3, 4, 5, 6]);
    expect(points[5].loss).toBeLessThan(points[0].loss / 2);
    expect(checkpoints()).toEqual([]);
  },
);

test('a cancelled training leaves no version, and is taken up again to the same network', async () => {
  const request = { method: 'mpfr', settings: { epochs: 8 } };
  const [project, twin] = [projectWith(6), projectWith(6)];
  const canceller = new AbortController();
  const cancelled = watcher(() => canceller.abort(new Error('cancelled')), canceller.signal);
  await expect(update(compute, project, request, cancelled.job)).rejects.toThrow('cancelled');
  expect(cancelled.stages[1]).toMatch(/ s left, loss [\d.]+, accuracy [\d.]+%/);
  expect(project.versions.all()).toEqual([]);
  expect(checkpoints()).toHaveLength(1);

  const { job, steps } = watcher();
  const version = await update(compute, project, request, job);
  expect(steps).not.toContain(1);
  const networkOf = (one: typeof project) => one.versions.model(one.versions.get(version)).shared!.hash;
  await update(compute, twin, request);
  expect(networkOf(project)).toBe(networkOf(twin));

  const map = await featureMapOf(engines, project, version, UNWATCHED);
  expect(map.chips).toHaveLength(8);
  for (const { classId, bestId, at } of map.chips) {
    const nearest = least(map.prototypes, (one) => Math.hypot(one.at[0] - at[0], one.at[1] - at[1]))!;
    expect([bestId, nearest.classId]).toEqual([classId, classId]);
  }
});

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { UserError } from '../../src-main/errors.ts';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { completeSettings } from '../../src-main/recognition/methods.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { learnOneClass } from '../support/models.ts';

let compute;
beforeEach(() => void (compute = new Compute()));
afterEach(() => compute.close());

const learn = (rounds, job, method = 'dictionary') =>
  learnOneClass(compute, method, { ...completeSettings('dictionary'), rounds }, generatedChips(0, 30), job);
const ENDLESS = 1e7;

test('it names its device, and keeps the class of an error', async () => {
  expect(await compute.run('device')).toMatch(/^[CG]PU, TensorFlow 2/);
  await expect(learn(1, UNWATCHED, 'none')).rejects.toBeInstanceOf(UserError);
});

test('cancelling stops a blocking task, and the one that waited behind it still gets its answer', async () => {
  const controller = new AbortController();
  const report = vi.fn();
  const long = learn(ENDLESS, { signal: controller.signal, report });
  await vi.waitFor(() => expect(report.mock.calls.length).toBeGreaterThan(1), 60_000);
  const firstPid = compute.pid;
  const waiting = compute.run('device');
  controller.abort();
  await expect(long).rejects.toMatchObject({ name: 'AbortError' });
  expect(await waiting).toMatch(/TensorFlow/);
  expect(() => process.kill(firstPid, 0)).toThrow();
});

test('a task whose process dies once gives the same result as ever', async () => {
  const undisturbed = await learn(5);
  const disturbed = learn(5);
  process.kill(compute.pid, 'SIGKILL');
  expect(Buffer.compare((await disturbed).records.classes[0].learned, undisturbed.records.classes[0].learned)).toBe(0);
});

test('a task that keeps killing the process fails with the cause, and the next one runs', async () => {
  const killed = new Set();
  const report = () =>
    compute.pid && !killed.has(compute.pid) && killed.add(compute.pid) && process.kill(compute.pid, 'SIGKILL');
  await expect(learn(ENDLESS, { ...UNWATCHED, report })).rejects.toThrow(/stopped \(SIGKILL\)/);
  expect(await compute.run('device')).toMatch(/TensorFlow/);
});

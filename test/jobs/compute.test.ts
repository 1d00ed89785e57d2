import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { UserError } from '../../src-main/errors.ts';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { completeSettings } from '../../src-main/recognition/methods.ts';
import { generatedChips } from '../support/generated-chips.ts';

let compute;
beforeEach(() => void (compute = new Compute()));
afterEach(() => compute.close());

const lesson = (rounds) => ({
  method: 'dictionary',
  settings: { ...completeSettings('dictionary'), rounds },
  chips: generatedChips(0, 30),
});
const endless = lesson(1e7);

test('it names its device, and keeps the class of an error', async () => {
  expect(await compute.run('device')).toMatch(/^[CG]PU, TensorFlow 2/);
  await expect(compute.run('learnClass', { ...lesson(1), method: 'none' })).rejects.toBeInstanceOf(UserError);
});

test('cancelling stops a blocking task, and the one that waited behind it still gets its answer', async () => {
  const controller = new AbortController();
  const report = vi.fn();
  const long = compute.run('learnClass', endless, { signal: controller.signal, report });
  await vi.waitFor(() => expect(report).toHaveBeenCalled(), 60_000);
  const firstPid = compute.pid;
  const waiting = compute.run('device');
  controller.abort();
  await expect(long).rejects.toMatchObject({ name: 'AbortError' });
  expect(await waiting).toMatch(/TensorFlow/);
  expect(() => process.kill(firstPid, 0)).toThrow();
});

test('a task whose process dies once gives the same result as ever', async () => {
  const undisturbed = await compute.run('learnClass', lesson(5));
  const disturbed = compute.run('learnClass', lesson(5));
  process.kill(compute.pid, 'SIGKILL');
  expect(Buffer.compare((await disturbed).data, undisturbed.data)).toBe(0);
});

test('a task that keeps killing the process fails with the cause, and the next one runs', async () => {
  const killed = new Set();
  const report = () =>
    compute.pid && !killed.has(compute.pid) && killed.add(compute.pid) && process.kill(compute.pid, 'SIGKILL');
  await expect(compute.run('learnClass', endless, { ...UNWATCHED, report })).rejects.toThrow(/stopped \(SIGKILL\)/);
  expect(await compute.run('device')).toMatch(/TensorFlow/);
});

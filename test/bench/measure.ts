// Time and memory of whole commands and of the running app.
import { median, sum } from 'd3-array';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { jsonLines, startCli } from '../support/cli.ts';

export async function secondsOf(work: () => unknown) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export async function medianSeconds(work: () => unknown, repeats = 5) {
  const times = [];
  for (let run = 0; run < repeats; run++) times.push(await secondsOf(work));
  return median(times)!;
}

/** The peaks of a process and of its children, added up. Only Linux tells: elsewhere, or once it has ended, it is 0. */
export function peakMegabytes(pid: number | string): number {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))!;
    return Number(kilobytes) / 1024 + sum(children, peakMegabytes);
  } catch {
    return 0;
  }
}

const SAMPLE_MS = 10;

/** Runs a command with --json, start-up included. */
export async function measured(...args: string[]) {
  const start = performance.now();
  const child = startCli([...args, '--json']);
  let megabytes = 0;
  const sampling = setInterval(() => (megabytes = Math.max(megabytes, peakMegabytes(child.pid!))), SAMPLE_MS);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  clearInterval(sampling);
  return { seconds: (performance.now() - start) / 1000, megabytes, printed: jsonLines(stdout), status, stderr };
}

const PING_MS = 4;

/** The longest that a call with nothing to do waits for its answer, until `work` ends. */
export async function longestWaitMs(api, work: Promise<unknown>) {
  let [longest, hasEnded] = [0, false];
  void Promise.allSettled([work]).then(() => (hasEnded = true));
  while (!hasEnded) {
    longest = Math.max(longest, 1000 * (await secondsOf(() => api.app.cancel({ jobId: 0 }))));
    await sleep(PING_MS);
  }
  return longest;
}

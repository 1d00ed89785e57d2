// Kills the app, or its compute process alone, at random moments of each step, and checks the project after each kill.
import { randomLcg } from 'd3-random';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Project } from '../../src-main/store/project.ts';
import { startApp } from '../support/api.ts';
import { scratchFolder } from '../support/data.ts';
import { assertWhole, newPromises, stepsOf, type Promised } from './steps.ts';

/** Each step, and the process that is killed in it. */
export const QUICK_KILLS = [
  ['import', 'app'],
  ['label', 'app'],
  ['undo', 'app'],
  ['update', 'app'],
  ['update', 'compute process'],
  ['approve', 'app'],
  ['draw', 'app'],
  ['search', 'app'],
  ['site', 'app'],
  ['searchSite', 'app'],
  ['erase', 'app'],
  ['backup', 'app'],
  ['export', 'app'],
  ['bulk', 'app'],
];

/** These are left to a longer run than the tests'. */
const KILLS = [
  ...QUICK_KILLS,
  ['detections', 'app'],
  ['areasAndGeometry', 'app'],
  ['detector', 'app'],
  ['detector', 'compute process'],
];

/** A project is started anew after this many kills, so that the steps stay short. */
const KILLS_A_PROJECT = 2 * KILLS.length;

async function checkProject(path: string, promised: Promised) {
  using project = new Project(path);
  await assertWhole(path);
  const ids = new Set(project.search.ids({}));
  for (const id of promised.chips) assert.ok(ids.has(id), 'an acknowledged import was lost');
  for (const [id, names] of promised.labels)
    assert.ok(names.includes(project.chips.record(id).label), 'a label was lost');
  for (const [id, boxes] of promised.boxes)
    assert.ok(boxes.includes(project.chips.record(id).box.join()), 'a box was lost');
  assert.ok(promised.live.includes(project.versions.live()?.version), 'an approval was lost');
  for (const { version } of project.versions.all())
    assert.ok(project.evaluations.latest(version), 'half a version was saved');
  return promised.wholeOrNone?.(project);
}

/** Returns how many of the kills came while their step was still under way. */
export async function soak(kills: number, seed: number, onKill?: (note: string) => void) {
  const random = randomLcg(seed);
  let [path, promised, interrupted] = ['', undefined as Promised, 0];
  for (let kill = 0; kill < kills; kill++) {
    if (kill % KILLS_A_PROJECT === 0) [path, promised] = [join(scratchFolder(), 'soak.trihedral'), newPromises()];
    await using app = await startApp(path);
    const [name, victim] = KILLS[kill % KILLS.length];
    if (name === 'update' || name === 'detector') await app.until(({ compute }) => compute.state === 'ready');
    const step = stepsOf(app.api, promised, random)[name];

    // A rehearsal tells how long the step takes here, and so when a kill lands inside it.
    await step.prepare?.();
    const start = performance.now();
    await step.run();
    const delayMs = random() * 0.8 * (performance.now() - start);
    await step.prepare?.();
    const pid =
      victim === 'app' ? app.pid : Number(execFileSync('pgrep', ['-P', String(app.pid)], { encoding: 'utf8' }));

    let hasEnded = false;
    const running = step.run().finally(() => (hasEnded = true));
    running.catch(() => {});
    await sleep(delayMs);
    process.kill(pid, 'SIGKILL');
    if (!hasEnded) interrupted++;
    // With only its compute process gone, the app must finish the step.
    await (victim === 'app' ? Promise.race([running.catch(() => {}), sleep(200)]) : running);
    await app.stop();
    onKill?.(`${kill + 1}: the ${victim}, ${delayMs.toFixed(0)} ms into ${name}`);
    await checkProject(path, promised);
    promised.wholeOrNone = undefined;
  }
  return interrupted;
}

if (import.meta.main) {
  const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
  process.env.TRIHEDRAL_HOME = scratchFolder();
  const interrupted = await soak(kills, seed, console.log);
  console.log(`${kills} kills, ${interrupted} of them in the middle of a step: nothing was lost.`);
}

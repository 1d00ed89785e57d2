// Kills the app, or its compute process alone, at random moments of the loop, and checks the project after each kill.
import Database from 'better-sqlite3';
import { randomLcg } from 'd3-random';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { learnedFrom } from '../../src-main/recognition/model.ts';
import { Project } from '../../src-main/store/project.ts';
import { liveModel } from '../../src-main/workflows/models/classifier.ts';
import { approveInApp, startApp } from '../support/api.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';

const STEPS = ['import', 'label', 'update', 'approve'];
const NAMES = ['A', 'B', 'C'];

/** A project is started anew after this many kills, so that the steps stay short. */
const KILLS_A_PROJECT = 24;

/** What the app has acknowledged. Where a call was cut short, either outcome is right. */
interface Promised {
  chipCount: number;
  labels: Map<number, string[]>;
  live: (number | undefined)[];
}

function checkProject(path: string, promised: Promised) {
  using project = new Project(path);
  const db = new Database(path);
  assert.equal(db.pragma('integrity_check', { simple: true }), 'ok');
  assert.deepEqual(db.pragma('foreign_key_check'), []);
  db.close();

  const ids = project.search.ids({});
  assert.ok(ids.length >= promised.chipCount, 'an acknowledged import was lost');
  for (const id of ids) project.chips.read(id);
  for (const [id, names] of promised.labels)
    assert.ok(names.includes(project.chips.record(id).label), 'a label was lost');
  assert.ok(promised.live.includes(project.versions.live()?.version), 'an approval was lost');
  for (const { version } of project.versions.all())
    assert.ok(project.evaluations.latest(version), 'half a version was saved');
  for (const { learned } of liveModel(project)?.classes ?? [])
    assert.equal(learnedFrom(learned.data(), learned).hash, learned.hash);
}

function stepsOf({ api }, promised: Promised, random: () => number) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  async function importSome() {
    const target = pick([0, 1, 2]);
    const folder = writeChips(scratchFolder(), generatedChips(target, 16, { seed: 1 + Math.floor(random() * 1e9) }));
    promised.chipCount += (await api.imports.run({ paths: [folder], label: NAMES[target] })).imported;
  }
  async function update() {
    if ((await api.updates.plan({})).obstacle) await importSome();
    return api.updates.run({ method: 'dictionary' });
  }
  let candidate;
  return {
    import: { run: importSome },
    label: {
      prepare: async () => promised.chipCount > 0 || importSome(),
      async run() {
        const ids = await api.chips.list({});
        for (let count = 0; count < 10; count++) {
          const [id, name] = [pick(ids), pick(NAMES)];
          promised.labels.get(id)?.push(name);
          await api.targets.change({ ids: [id], command: { kind: 'label', name } });
          promised.labels.set(id, [name]);
        }
      },
    },
    update: { prepare: importSome, run: update },
    approve: {
      prepare: async () => (candidate = await update()),
      async run() {
        promised.live.push(candidate.version);
        await approveInApp(api, candidate.version);
        promised.live = [candidate.version];
      },
    },
  };
}

/** Returns how many of the kills came while their step was still under way. */
export async function soak(kills: number, seed: number, onKill?: (note: string) => void) {
  const random = randomLcg(seed);
  let [path, promised, interrupted] = ['', undefined as Promised, 0];
  for (let kill = 0; kill < kills; kill++) {
    if (kill % KILLS_A_PROJECT === 0) {
      path = join(scratchFolder(), 'soak.trihedral');
      promised = { chipCount: 0, labels: new Map(), live: [undefined] };
    }
    await using app = await startApp(path);
    await app.until(({ compute }) => compute.state === 'ready');
    const name = STEPS[kill % STEPS.length];
    const step = stepsOf(app, promised, random)[name];
    const victim = Math.floor(kill / STEPS.length) % 3 === 1 ? 'compute process' : 'app';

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
    checkProject(path, promised);
    onKill?.(`${kill + 1}: the ${victim}, ${delayMs.toFixed(0)} ms into ${name}`);
  }
  return interrupted;
}

if (import.meta.main) {
  const [kills = 200, seed = 1] = process.argv.slice(2).map(Number);
  const interrupted = await soak(kills, seed, console.log);
  console.log(`${kills} kills, ${interrupted} of them in the middle of a step: nothing was lost.`);
}

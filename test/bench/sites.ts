// A site of 100 passes with 500 targets each, asked as the page asks. Its files are away, so no pixel is read.
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { join } from 'node:path';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { Project } from '../../src-main/store/project.ts';
import { predictionOf } from '../../src-main/workflows/models/classifier.ts';
import { updateSite } from '../../src-main/workflows/sites/update.ts';
import { cornersOf } from '../../src-preload/shared/oriented-box.ts';
import { startApp } from '../support/api.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, updateAndApprove } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';
import { medianSeconds, secondsOf } from './measure.ts';

const [PASSES, TARGETS, PLACES, COLUMNS] = [100, 500, 600, 30];
const [SIDE_PX, PITCH_PX, SPACING_M] = [2000, 60, 0.25];

function addPass(project: Project, siteId: number, day: number, random: () => number) {
  const [eastM, northM] = range(2).map(() => 14 * random() - 7);
  const ties = [0, 1].flatMap((down) =>
    [0, 1].map((across) => ({
      lon: 15 + (eastM + across * SIDE_PX * SPACING_M) / 74_625,
      lat: 48 + (northM - down * SIDE_PX * SPACING_M) / 111_190,
    })),
  );
  const scene = project.scenes.stage({
    ...{ path: `/away/pass ${day}.tif`, fingerprint: `${day}`, checksum: `${day}`, fileState: null },
    ...{
      width: SIDE_PX,
      height: SIDE_PX,
      placement: { ties },
      fileTime: new Date(Date.UTC(2026, 0, 1 + day)).toISOString(),
    },
  });
  project.scenes.write([scene.id], { removed: 0, siteId, search: { settings: { sensitivity: 5 }, complete: true } });
  // The empty places move on by 29 each day, in an order that has nothing to do with the rows.
  const taken = range(TARGETS).map((index) => ((index + 29 * day) * 233) % PLACES);
  const found = taken.map((place) => {
    const [x, y] = [place % COLUMNS, Math.floor(place / COLUMNS)].map((at) => 100 + at * PITCH_PX + 4 * random());
    const box = [x, y, x + 28, y + 16];
    return { box, corners: cornersOf(box), score: 0.9, strength: 25 };
  });
  const ids = project.sceneTargets.addDetections(scene, found, new Set());
  const live = project.versions.live()!;
  const model = project.versions.model(live);
  const score = (place) => ({ best: place % model.classes.length, known: 1, confidence: 0.99 });
  project.predictions.save(
    live.version,
    ids.map((id, index) => predictionOf(model, id, score(taken[index]))),
  );
}

const benchmark: Benchmark = async ({ report }) => {
  const path = join(scratchFolder(), 'site.trihedral');
  let id: number;
  {
    using project = new Project(path, { create: true });
    await using engines = new Engines();
    for (const target of range(3)) addChips(project, `Class ${target}`, generatedChips(target, 40));
    await updateAndApprove(engines.compute, project, { method: 'dictionary' });
    const random = randomLcg(0.4);
    id = project.transaction(() => project.sites.ensure('Depot').id);
    project.transaction(() => range(PASSES).forEach((day) => addPass(project, id, day, random)));
    const seconds = await secondsOf(() => updateSite(engines.workers, project, id, UNWATCHED));
    report({ name: 'Comparing all 99 pairs by their targets, once', value: seconds, unit: 's' });
  }

  await using app = await startApp(path);
  await app.until(({ compute }) => compute.state === 'ready');
  const { api } = app;
  const timed = (name, seconds) => report({ name, value: 1000 * seconds, unit: 'ms', goal: 'under 100' });
  await api.sites.list();
  timed('Counts and tallies of all passes, first asked', await secondsOf(() => api.sites.overview({ id })));
  timed('Counts and tallies of all passes', await medianSeconds(() => api.sites.overview({ id })));
  const ids = (await api.sites.overview({ id })).passes.map((pass) => pass.id);
  let day = 0;
  timed(
    'The changes between consecutive passes',
    await medianSeconds(() => api.sites.compare({ fromId: ids[day++], toId: ids[day] })),
  );
  const latest = { fromId: ids.at(-2)!, toId: ids.at(-1)! };
  timed(
    'The changes since any other pass, first asked',
    await medianSeconds(() => api.sites.compare({ ...latest, fromId: ids[day++] })),
  );

  const { changes } = await api.sites.compare(latest);
  const afterEdit = async () => {
    await api.targets.change({ ids: [changes[day++].toId!], command: { kind: 'remove' } });
    await Promise.all([api.sites.overview({ id }), api.sites.compare(latest)]);
  };
  timed('An edit, and the counts and changes after it', await medianSeconds(afterEdit));
};

export default benchmark;

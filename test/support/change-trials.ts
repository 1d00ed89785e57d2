// Sites of real MSTAR chips whose arrivals and departures are known, and how many of those the app gets right.
import { cross, least, max, median, pairs, range, shuffler } from 'd3-array';
import { randomLcg, randomUniform } from 'd3-random';
import { globSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bareGround } from '../../src-main/evaluation/experiments/alterations.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { searchScenes } from '../../src-main/workflows/scenes/search-many.ts';
import { comparePasses } from '../../src-main/workflows/sites/compare.ts';
import { DetectionSettings } from '../../src-preload/shared/terms.ts';
import { dataPath, scratchFolder } from './data.ts';
import { landscape, metresOf, writePass } from './passes.ts';

const MOST_ERROR_M = 10;

/** A reported change is right if it lies this near the true one. */
const NEAR_M = 4;

const grid = (columns, rows, eastM, northM) =>
  cross(range(columns), range(rows), (column, row) => [
    (column - (columns - 1) / 2) * eastM,
    (row - (rows - 1) / 2) * northM,
  ]);

const scattered = (uniform) => grid(6, 6, 24, 24).map((at) => at.map((metres) => metres + uniform(-4, 4)()));

/** Parking places, the share of them that is taken, and the share of vehicles that leave between passes. */
export const LAYOUTS = {
  scattered: { places: scattered, taken: 0.7, leaving: 0.25 },
  // The pitch is less than the passes' error, so a shift by one place fits most of a row.
  rows: { places: () => grid(11, 4, 12, 18), taken: 0.85, leaving: 0.15 },
  'close rows': { places: () => grid(14, 3, 9, 24), taken: 0.85, leaving: 0.15 },
  'most change': { places: scattered, taken: 0.4, leaving: 0.85 },
  'few targets': { places: (uniform) => scattered(uniform).filter((_, i) => i % 7 === 0), taken: 0.4, leaving: 0.4 },
};

/** A chip's corners are repeated all over a pass, and so would be any bush in them. */
function cornerPeakOf(chip) {
  const { values } = bareGround(chip, randomLcg(1), 256, 256);
  return max(values) / median(values.subarray(0, 4000));
}

export const chipFiles = (split: 'train' | 'test') =>
  new Map(
    globSync(dataPath('mstar-soc', split, '*'))
      .sort()
      .map((folder) => [basename(folder), globSync(join(folder, '*')).sort()]),
  );

/** Writes a site's passes. A vehicle that stays is another chip of its class in each, as from another look. */
export async function writeSite(
  folder,
  { layout, split, seed, passCount = 4, hasFeatures = true, files = chipFiles(split) },
) {
  const random = randomLcg(Math.sqrt(seed) % 1 || 0.5);
  const [uniform, shuffle] = [randomUniform.source(random), shuffler(random)];
  const pick = (list) => list[Math.floor(random() * list.length)];
  const { places: placesOf, taken, leaving } = LAYOUTS[layout];
  const [places, ground] = [placesOf(uniform), hasFeatures ? landscape(random()) : undefined];
  const parkAt = (at) => ({ at, name: pick([...files.keys()]) });
  let parked = shuffle([...places])
    .slice(0, Math.ceil(taken * places.length))
    .map(parkAt);

  const passes = [];
  for (const day of range(passCount)) {
    if (day > 0) {
      const free = shuffle(places.filter((at) => !parked.some((vehicle) => vehicle.at === at)));
      parked = parked.filter(() => random() > leaving);
      parked.push(...free.slice(0, Math.max(Math.ceil(taken * places.length) - parked.length, 1)).map(parkAt));
    }
    const vehicles = await Promise.all(
      parked.map(async ({ at, name }) => ({ at, chip: await readChipFile(pick(files.get(name))) })),
    );
    const [awayM, angle] = [MOST_ERROR_M * Math.sqrt(random()), uniform(0, 2 * Math.PI)()];
    const errorM = [awayM * Math.cos(angle), awayM * Math.sin(angle)];
    const path = join(folder, `${layout} ${seed} day ${day + 1}.tif`);
    writePass(path, {
      ...{
        vehicles,
        ground,
        errorM,
        clutter: least(
          vehicles.map(({ chip }) => chip),
          cornerPeakOf,
        ),
        seed: Math.sqrt(random()),
        time: `2026-03-0${day + 2}`,
      },
      ...{
        bearingDeg: uniform(0, 360)(),
        depressionDeg: split === 'train' ? 17 : 15,
        turnDeg: pick([0, uniform(-40, 40)()]),
      },
      ...{ spacingM: pick([0.2, 0.25, 0.3]), sideM: 216, middle: range(2).map(() => uniform(-3, 3)()) },
    });
    passes.push({ path, errorM, parked });
  }
  return passes;
}

/** Detects with the defaults, and counts the true, the reported and the rightly reported arrivals and departures. */
export async function changeTrial(engines, project, options) {
  const passes = await writeSite(scratchFolder(), options);
  const site = `${options.layout} ${options.seed}`;
  await addScenes(engines.workers, project, { paths: passes.map(({ path }) => path), site }, UNWATCHED);
  const sceneIds = project.sites.sceneIds(project.sites.named(site).id);
  await searchScenes(engines, project, { sceneIds, settings: DetectionSettings.parse({}) }, UNWATCHED);

  const results = [];
  for (const [from, to] of pairs(range(passes.length))) {
    const { changes, registration, tally } = await comparePasses(
      engines.workers,
      project,
      sceneIds[from],
      sceneIds[to],
    );
    const result = { registration, tally, truths: 0, reported: 0, right: 0 };
    for (const [kind, own, other] of [
      ['arrived', to, from],
      ['departed', from, to],
    ]) {
      const truths = new Set(passes[own].parked.filter((vehicle) => !passes[other].parked.includes(vehicle)));
      const reported = changes.filter(({ change }) => change === kind);
      result.truths += truths.size;
      result.reported += reported.length;
      for (const change of reported) {
        const at = metresOf(change).map((metres, axis) => metres - passes[own].errorM[axis]);
        const truth = [...truths].find((vehicle) => Math.hypot(vehicle.at[0] - at[0], vehicle.at[1] - at[1]) < NEAR_M);
        if (truths.delete(truth)) result.right++;
      }
    }
    const missM = Math.hypot(
      ...registration.offset.map((metres, axis) => metres - passes[to].errorM[axis] + passes[from].errorM[axis]),
    );
    results.push({ ...result, missM });
  }
  return results;
}

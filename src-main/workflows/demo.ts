// A project of simulated imagery in which the whole loop can be tried, and that loop played through without an analyst.
import { least, range } from 'd3-array';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { SceneDetection } from '../../src-preload/contract/scenes.ts';
import { DetectionSettings } from '../../src-preload/terms.ts';
import { UserError } from '../errors.ts';
import type { Engines } from '../jobs/engines.ts';
import { stepOf, type Job } from '../jobs/job.ts';
import { KNOWN_TYPES, NEW_TYPE, scenePlacements } from '../scattering/simulator/demo-layout.ts';
import { SIMULATED_GEOMETRY } from '../scattering/simulator/simulate.ts';
import { Project } from '../store/project.ts';
import { approve } from './decide.ts';
import { assignRoles, storeChip, withClass } from './label.ts';
import { labelBoxes } from './scenes-boxes.ts';
import { scoreDetections, searchScene } from './scenes-detections.ts';
import { addScenes } from './scenes.ts';
import { planUpdate } from './update-plan.ts';
import { runUpdate } from './update.ts';

export const DEMO_NAME = 'Simulated demo';

const SEED = 1;

/** One every five degrees of heading. */
const CHIPS_PER_TYPE = 72;

async function addKnownTypes({ workers }: Engines, project: Project, job: Job): Promise<void> {
  const requests = range(KNOWN_TYPES.length).map((type) => ({ type, count: CHIPS_PER_TYPE, seed: SEED + type + 1 }));
  let done = 0;
  for await (const chips of workers.map('simulateChips', requests, job.signal)) {
    const { name } = KNOWN_TYPES[done];
    project.transaction(() => {
      const classId = project.classes.ensure(name);
      for (const [index, { chip, hash }] of chips.entries()) {
        const source = `Simulated ${name} ${index + 1}`;
        const id = storeChip(project, { chip, hash, source, box: [0, 0, chip.width, chip.height] });
        project.labels.set(withClass(project.labels.states([id])[0], classId));
      }
      assignRoles(project, [classId]);
      project.history.add('import', `Simulate ${chips.length} chips of ${name}`);
    });
    job.report('Simulating', ++done / requests.length);
  }
}

async function fill(engines: Engines, project: Project, scenePath: string, job: Job): Promise<void> {
  engines.compute.warmUp();
  await addKnownTypes(engines, project, stepOf(job, 'Simulating vehicles', 0, 2));
  // The scene is simulated on one core while the model is learned.
  const [tiff, version] = await Promise.all([
    engines.workers.run('simulateScene', { seed: SEED }),
    runUpdate(engines.compute, project, planUpdate(project, {}), stepOf(job, 'Learning', 1, 2)),
  ]);
  await writeFile(scenePath, tiff);
  const { ids, rejected } = await addScenes(engines.workers, project, [scenePath], { ...job, report: () => undefined });
  if (rejected.length > 0) throw new UserError(rejected[0].reason);
  project.transaction(() => {
    approve(project, version, { by: 'Trihedral', reason: 'The first model of the simulated demo' });
    project.scenes.setOptions(ids[0], { geometry: SIMULATED_GEOMETRY });
    project.demo.mark(ids[0], version, NEW_TYPE.name);
  });
}

/** Makes the project, with its scene beside it. No file is replaced, and none is left if it fails or is cancelled. */
export async function createDemo(engines: Engines, path: string, job: Job): Promise<void> {
  if (existsSync(path)) throw new UserError(`${path} exists already. Choose another name for the demo.`);
  const { dir, name } = parse(path);
  let scenePath = join(dir, `${name} scene.tif`);
  for (let number = 2; existsSync(scenePath); number++) scenePath = join(dir, `${name} scene ${number}.tif`);
  const project = new Project(path, { create: true });
  try {
    await fill(engines, project, scenePath, job).finally(() => project[Symbol.dispose]());
  } catch (error) {
    await Promise.all([path, scenePath].map((made) => rm(made, { force: true })));
    throw error;
  }
}

export interface DemoRun {
  newType: string;
  /** The vehicles in the scene, and those of the new type among them. */
  vehicles: number;
  ofNewType: number;
  detected: number;
  /** The detections that the live model called unknown, before and after the update. */
  unknownBefore: number;
  unknownAfter: number;
  labelled: number;
  version: number;
}

/** Does what the guide asks of an analyst. The simulator's record of the scene stands in for their eye. */
export async function playDemo(engines: Engines, project: Project, job: Job): Promise<DemoRun> {
  const [{ id: sceneId }] = project.scenes.list();
  const detections = (): SceneDetection[] => project.detections.changes(sceneId, 0, 0).changed;
  const unknowns = (): SceneDetection[] => detections().filter(({ guess }) => guess && guess.known < 0);
  const placements = scenePlacements(SEED);
  const isOfNewType = ({ box: [x0, y0, x1, y1] }: SceneDetection): boolean =>
    least(placements, ({ x, y }) => Math.hypot(x - (x0 + x1) / 2, y - (y0 + y1) / 2))?.vehicle === NEW_TYPE;

  await searchScene(engines, project, sceneId, DetectionSettings.parse({}), job);
  const before = unknowns();
  const labels = before.filter(isOfNewType).map(({ box }) => ({ box, name: NEW_TYPE.name }));
  await labelBoxes(engines.workers, project, sceneId, labels, job);
  const version = await runUpdate(engines.compute, project, planUpdate(project, {}), job);
  approve(project, version, { reason: 'Played by the demo command' });
  await scoreDetections(engines, project, sceneId, job);
  return {
    newType: NEW_TYPE.name,
    vehicles: placements.length,
    ofNewType: placements.filter(({ vehicle }) => vehicle === NEW_TYPE).length,
    detected: detections().length,
    unknownBefore: before.length,
    unknownAfter: unknowns().length,
    labelled: labels.length,
    version,
  };
}

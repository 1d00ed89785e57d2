// The main process's side of training a detector: it has the scenes read, and supplies their patches.
import { encode } from 'cbor-x';
import { groups, shuffler, sort, union } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { DetectorRequest } from '../../../src-preload/contract/detector.ts';
import { boxArea } from '../../../src-preload/shared/boxes.ts';
import { usualBudget } from '../../detection/learned/budget.ts';
import { DETECTOR_REVISION, type Patch, type Sampling } from '../../detection/learned/detector.ts';
import { planPatches } from '../../detection/learned/patches.ts';
import { samplingFor, zoomFor } from '../../detection/learned/sampling.ts';
import { digest } from '../../digest.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { RasterInfo } from '../../imagery/raster.ts';
import { discardCheckpoint } from '../../jobs/checkpoints.ts';
import type { Engines } from '../../jobs/engines.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { learnedFrom, type Learned } from '../../recognition/model.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { sceneAtHand } from '../scenes/scenes.ts';
import type { PlannedDetector } from './plan.ts';
import { digestOf, truthOf, type KnownScene } from './scenes.ts';
import { detectorIn } from './stored.ts';

/** A byte each. Patches of empty ground may take a third of them from those with targets. */
const MAX_PIXELS = 300e6;
const GROUND_SHARE = 1 / 3;

/** The patches that one task cuts, or one message carries. */
const PATCH_BATCH = 16;

const READING = 'Reading scenes for the detector';

interface OpenScene extends KnownScene {
  source: RasterSource;
  info: RasterInfo;
}

async function opened(workers: WorkerPool, project: Project, scenes: KnownScene[], job: Job): Promise<OpenScene[]> {
  const sources = await Array.fromAsync(scenes, async ({ id }) => {
    const { path, options, stamp } = await sceneAtHand(project, id);
    return { path, options, stamp };
  });
  const open: OpenScene[] = [];
  for await (const info of workers.map('readInfo', sources, job.signal))
    job.report(READING, open.push({ ...scenes[open.length], source: sources[open.length], info }) / scenes.length);
  return open;
}

/** Where the scenes are too large to hold, it takes an even sample of them. */
async function readPatches(workers: WorkerPool, scenes: OpenScene[], sampling: Sampling, job: Job): Promise<Patch[]> {
  const planned = scenes.flatMap((scene) => {
    const zoom = zoomFor(sampling, scene.info.geometry);
    return planPatches(scene, zoom, scene).map((tile) => ({ scene, zoom, tile }));
  });
  const shuffled = shuffler(randomLcg(0))([...planned]);
  const [chosen, room] = [new Set<(typeof planned)[number]>(), { pixels: 0 }];
  const take = (isMarked: boolean, limit: number): void => {
    for (const one of shuffled) {
      if (one.tile.isMarked !== isMarked || chosen.has(one) || room.pixels > limit) continue;
      room.pixels += boxArea(one.tile.window);
      chosen.add(one);
    }
  };
  take(false, GROUND_SHARE * MAX_PIXELS);
  take(true, MAX_PIXELS);
  take(false, MAX_PIXELS);

  const tasks = groups(
    planned.filter((one) => chosen.has(one)),
    ({ scene }) => scene,
  ).flatMap(([scene, own]) => {
    const facts = { scene: scene.source, key: scene.fingerprint, zoom: own[0].zoom, truth: truthOf(scene) };
    return batchesOf(own, PATCH_BATCH).map((batch) => ({ ...facts, tiles: batch.map(({ tile }) => tile) }));
  });
  const patches: Patch[] = [];
  for await (const batch of workers.map('cutPatches', tasks, job.signal))
    job.report(READING, patches.push(...batch) / chosen.size);
  return patches;
}

export interface TrainedDetector {
  record: Learned;
  seconds: number;
  /** To be called once it is saved. Until then the same training goes on from its checkpoint. */
  cleanUp: () => void;
}

export async function trainDetector(
  { workers, compute }: Engines,
  project: Project,
  { training, earlier, summary: { scenes: sceneCount, targets, dismissals } }: PlannedDetector,
  { minutes }: DetectorRequest,
  job: Job,
): Promise<TrainedDetector> {
  const start = performance.now();
  const scenes = await opened(workers, project, training, stepOf(job, READING, 0, 2));
  const keys = new Set(scenes.map(({ fingerprint }) => fingerprint));
  const old = earlier && detectorIn(earlier);
  const exemplars = old?.exemplars.filter(({ scene }) => !keys.has(scene)) ?? [];
  const boxed = scenes.map(({ info: { geometry }, targets }) => ({ geometry, boxes: targets.map(({ box }) => box) }));
  // What was learned from absent scenes holds only at the size at which it was seen.
  const sampling = {
    ...(targets > 0 && samplingFor(boxed)),
    ...((targets === 0 || exemplars.length > 0) && old?.sampling),
  } as Sampling;
  const patches = await readPatches(workers, scenes, sampling, stepOf(job, READING, 1, 2));
  const readingSeconds = (performance.now() - start) / 1000;

  const checkpointKey = digest(JSON.stringify([DETECTOR_REVISION, digestOf(training), earlier?.hash, minutes]));
  const order = {
    sampling,
    checkpointKey,
    taught: { scenes: sceneCount, targets, dismissals },
    budget: minutes ? { seconds: Math.max(60 * minutes - readingSeconds, 30 * minutes) } : usualBudget(targets),
    earlier: old && { weights: old.weights, moments: old.moments, exemplars },
    patchCount: patches.length,
  };
  const supplier = { patches: (from: number): Patch[] => patches.slice(from, from + PATCH_BATCH) };
  const { detector, seconds } = await compute.run('trainDetector', order, job, supplier);
  const chipHashes = sort(union(keys, earlier?.chipHashes ?? []));
  return {
    record: learnedFrom(encode(detector), { revision: DETECTOR_REVISION, chipHashes, cacheKey: null }),
    seconds: readingSeconds + seconds,
    cleanUp: () => discardCheckpoint(checkpointKey),
  };
}

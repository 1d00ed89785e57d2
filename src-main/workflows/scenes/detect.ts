import { pMapIterable } from 'p-map';
import { DEFAULT_SIZES } from '../../../src-preload/shared/measure.ts';
import type { Box, Detection, DetectionSettings } from '../../../src-preload/shared/terms.ts';
import { centreOf, grown } from '../../../src-preload/shared/boxes.ts';
import { strictnessOf, type Hit } from '../../detection/cfar/hits.ts';
import type { Findings } from '../../detection/cfar/tiles.ts';
import type { Detector } from '../../detection/learned/detector.ts';
import type { Tile } from '../../detection/learned/tiles.ts';
import { UserError } from '../../errors.ts';
import { covers, touches, type Mask } from '../../imagery/areas/mask.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { Region } from '../../imagery/raster.ts';
import { stampOf } from '../../imagery/stamp.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Learned, Model } from '../../recognition/model.ts';
import { batchesOf } from '../batches.ts';
import { detectorIn } from '../detector/stored.ts';
import type { Adviser } from '../models/advice.ts';
import { Classifier, SCORING_BATCH } from '../models/classifier.ts';

export interface DetectRequest extends RasterSource {
  settings: DetectionSettings;
  /** Without one, the CFAR searches. */
  detector?: Learned;
  /** The ground to search. An object counts if its middle lies there. Without it, the whole scene. */
  within?: Mask;
  /** Answers for each object. */
  model?: Model;
  adviser?: Adviser;
}

/** The objects in a scene, a batch at a time as they are found, roughly from the top down. */
export async function* detect(engines: Engines, request: DetectRequest, job: Job): AsyncGenerator<Detection[], void> {
  const { path, options, stamp = stampOf(path), settings, detector, model, within } = request;
  const { workers, compute } = engines;
  const scene = { path, options, stamp };
  job.report('Detecting', 0);
  if ((settings.minSizeM ?? settings.maxSizeM) && !(await workers.run('readInfo', scene)).geometry.spacingM) {
    throw new UserError(`${scene.path}: its pixel spacing is not known, so give that, or give the sizes in pixels`);
  }
  // An object may reach into a tile from the searched ground beside it.
  const isWanted = (tile: Box): boolean => !within || touches(within, grown(tile, DEFAULT_SIZES.most.px));
  const anywhere =
    detector && !settings.cfar
      ? searchByNetwork(engines, scene, detectorIn(detector), settings, isWanted, job)
      : searchByCfar(workers, scene, settings, isWanted, job);
  const found = within ? keptWithin(within, anywhere) : anywhere;
  if (!model) return yield* found;

  const classifier = new Classifier(compute, model);
  const answer = async (detections: Detection[]): Promise<Detection[]> => {
    const chips = await workers.run('cutChips', { scene, boxes: detections.map(({ box }) => box) });
    const answers = await classifier.answers(chips, job);
    request.adviser?.see(chips, answers);
    return detections.map((detection, index) => ({ ...detection, answer: answers[index] }));
  };
  yield* pMapIterable(found, answer, { concurrency: 2 });
}

async function* keptWithin(mask: Mask, batches: AsyncIterable<Detection[]>): AsyncGenerator<Detection[], void> {
  for await (const batch of batches) {
    const kept = batch.filter(({ box }) => covers(mask, centreOf(box)));
    if (kept.length > 0) yield kept;
  }
}

async function* searchByNetwork(
  { workers, compute }: Engines,
  scene: RasterSource,
  { sampling, weights, moments, minScore: usual }: Detector,
  settings: DetectionSettings,
  isWanted: (tile: Box) => boolean,
  job: Job,
): AsyncGenerator<Detection[], void> {
  const minScore = settings.minScore ?? usual * strictnessOf(settings);
  const { zoom, tiles } = await workers.run('planViews', { scene, sampling });
  const searchTile = async (tile: Tile): Promise<Detection[]> => {
    job.signal.throwIfAborted();
    if (!isWanted(tile.core.map((edge, i) => edge / (i % 2 ? zoom.y : zoom.x)) as Box)) return [];
    const view = await workers.run('viewOfTile', { scene, zoom, tile });
    // Up to half of a product that is turned to north is empty margin.
    if (!view) return [];
    const found = await compute.run('findInView', { network: { weights, moments }, view, tile, minScore }, job);
    return found.length > 0 ? workers.run('placeInScene', { scene, zoom, tile, found, settings }) : [];
  };
  let done = 0;
  for await (const detections of pMapIterable(tiles, searchTile, { concurrency: workers.size + 1 })) {
    yield* batchesOf(detections, SCORING_BATCH);
    job.report('Detecting', ++done / tiles.length);
  }
}

async function* searchByCfar(
  workers: WorkerPool,
  scene: RasterSource,
  settings: DetectionSettings,
  isWanted: (tile: Box) => boolean,
  job: Job,
): AsyncGenerator<Detection[], void> {
  const { tiles, minSpread } = await workers.run('planTiles', scene);
  const searchTile = async (tile: Region): Promise<Findings> => {
    job.signal.throwIfAborted();
    if (!isWanted([tile.x, tile.y, tile.x + tile.width, tile.y + tile.height])) return { detections: [], heldOver: [] };
    return workers.run('detectInTile', { scene, settings, tile, minSpread });
  };
  let heldOver: Hit[] = [];
  let done = 0;
  for await (const findings of pMapIterable(tiles, searchTile, { concurrency: 2 * workers.size })) {
    job.signal.throwIfAborted();
    yield* batchesOf(findings.detections, SCORING_BATCH);
    heldOver = heldOver.concat(findings.heldOver);

    const { y, height } = tiles[done++];
    const endsRow = tiles.at(done)?.y !== y;
    if (endsRow && heldOver.length > 0) {
      const joined = await workers.run('detectOnSeams', { scene, settings, heldOver, bottomPx: y + height });
      yield* batchesOf(joined.detections, SCORING_BATCH);
      heldOver = joined.heldOver;
    }
    job.report('Detecting', done / tiles.length);
  }
}

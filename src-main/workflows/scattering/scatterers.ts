import { extname } from 'node:path';
import type { ScatterSubject, ScatterView } from '../../../src-preload/contract/scatterers.ts';
import type { Box, ReadOptions, Rejection, Scatterer } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { geoJsonOf } from '../../imagery/annotations/geojson.ts';
import { MAX_CHIP_SIDE, regionAround, regionCentredOn } from '../../imagery/chip.ts';
import type { Region } from '../../imagery/raster.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { TaskInput } from '../../jobs/worker-tasks.ts';
import { saveFile, type Output } from '../../save-file.ts';
import { liesIn } from '../../scattering/extract.ts';
import { moved } from '../../scattering/map.ts';
import type { Fit, Subject } from '../../scattering/tasks.ts';
import type { Project } from '../../store/project.ts';
import { estimatorFor } from '../estimates.ts';
import { fillCache } from './cache.ts';
import { lossOf } from '../scenes/identity.ts';
import { sceneAtHand } from '../scenes/scenes.ts';
import { greyImage } from '../labels/view-chips.ts';

export type FileFit = Fit & { path: string; png?: Uint8Array };

interface Request {
  subject: ScatterSubject;
  count?: number;
}

const COLUMNS = [
  'path',
  'kind',
  'x',
  'y',
  'lon',
  'lat',
  'amplitude',
  'coefficient',
  'phaseDeg',
  'lengthM',
  'orientationDeg',
  'gammaS',
  'alpha',
  'aboveClutter',
] as const;

/** A box with the ground around it. One that is too large for a fit stays whole, so that it is refused and not cropped. */
function regionFor(box: Box): Region {
  const [x0, y0, x1, y1] = box.map(Math.round);
  const isTooLarge = Math.max(x1 - x0, y1 - y0) > MAX_CHIP_SIDE;
  return isTooLarge ? { x: x0, y: y0, width: x1 - x0, height: y1 - y0 } : regionAround(box);
}

async function subjectOf(project: Project, wanted: ScatterSubject): Promise<{ path: string; subject: Subject }> {
  if ('box' in wanted) {
    const { path, options, stamp } = await sceneAtHand(project, wanted.sceneId);
    return { path, subject: { source: { path, options, stamp }, region: regionFor(wanted.box), box: wanted.box } };
  }
  const [record, chip] = [project.chips.record(wanted.chipId), project.chips.read(wanted.chipId)];
  const scene = record.sceneId === null ? undefined : project.scenes.get(record.sceneId);
  const source = scene && !(await lossOf(scene)) ? { path: scene.path, options: scene.options } : undefined;
  return { path: record.source, subject: { chip, source, region: regionCentredOn(record.box, chip), box: record.box } };
}

export async function viewScatterers(
  workers: WorkerPool,
  project: Project,
  { subject: wanted, count }: Request,
): Promise<ScatterView> {
  const { path, subject } = await subjectOf(project, wanted);
  const { fit, greys } = await workers.run('viewScatterers', { subject, count });
  const [image, reconstruction, residual] = [greys.image, greys.reconstruction, greys.residual].map((grey) =>
    greyImage(fit.region.width, fit.region.height, grey),
  );
  return { ...fit, source: path, image, reconstruction, residual };
}

export async function scatterersInBoxes(
  workers: WorkerPool,
  project: Project,
  { sceneId, boxes }: { sceneId: number; boxes: Box[] },
  signal?: AbortSignal,
): Promise<{ centres: Scatterer[]; reason?: string }[]> {
  const { path, options, stamp } = await sceneAtHand(project, sceneId);
  return Array.fromAsync(
    workers.map(
      'fitBox',
      boxes.map((box) => ({ source: { path, options, stamp }, region: regionFor(box), box })),
      signal,
    ),
  );
}

export function exportFormatOf(path: string): 'csv' | 'geojson' | 'png' {
  const format = extname(path).slice(1).toLowerCase();
  if (format === 'csv' || format === 'geojson' || format === 'png') return format;
  throw new UserError(`${path}: scatterers are saved as .csv, .geojson or .png.`);
}

/** A PNG shows the first fit, which must have been asked for with one. */
export async function saveScatterers(path: string, fits: FileFit[], output?: Output): Promise<void> {
  const format = exportFormatOf(path);
  if (format === 'png') return saveFile(path, Buffer.from(fits[0].png!), output);
  const rows = fits.flatMap(({ path, kind, centres }) => centres.map((centre) => ({ path, kind, ...centre })));
  if (format === 'csv') {
    const lines = rows.map((row) =>
      COLUMNS.map((column) => (column === 'aboveClutter' ? Number(row[column]) : row[column])),
    );
    return saveFile(path, (await import('../../csv.ts')).csvOf([...COLUMNS], lines), output);
  }
  const features = rows.map((row) => ({
    positions: row.endPositions ?? (row.lon === undefined ? [] : [{ lon: row.lon, lat: row.lat! }]),
    properties: Object.fromEntries(COLUMNS.map((column) => [column, row[column]])),
  }));
  return saveFile(path, geoJsonOf(features), output);
}

export async function exportScatterers(
  workers: WorkerPool,
  project: Project,
  { subject, count }: Request,
  path: string,
): Promise<void> {
  const withPng = exportFormatOf(path) === 'png';
  const fit = await workers.run('fitScatterers', { ...(await subjectOf(project, subject)), count, withPng });
  if ('reason' in fit) throw new UserError(`${fit.path}: ${fit.reason}`);
  await saveScatterers(path, [fit], { isSource: project.isSource });
}

/** Fits each file, on all cores, and gives the results in order. */
export async function* fitFiles(
  workers: WorkerPool,
  files: string[],
  { options, region, ...request }: { options?: ReadOptions; region?: Region; count?: number; withPng?: boolean },
  job: Job,
): AsyncGenerator<FileFit | Rejection> {
  const estimateOf = estimatorFor(
    workers,
    files.map((path) => ({ path })),
    options,
  );
  async function* inputs(): AsyncGenerator<TaskInput<'fitScatterers'>> {
    for (const path of files) {
      const source = { path, options: { ...options, estimated: await estimateOf(path) } };
      yield { path, subject: { source, region }, ...request };
    }
  }
  let done = 0;
  for await (const fit of workers.map('fitScatterers', inputs(), job.signal)) {
    job.report('Fitting scatterers', ++done / files.length);
    yield fit;
  }
}

/** The centres of every chip of a project, in the pixels of its source. */
export async function* fitProject(
  workers: WorkerPool,
  project: Project,
  job: Job,
): AsyncGenerator<FileFit | Rejection> {
  const ids = project.search.ids({});
  await fillCache(workers, project, ids, job);
  for (const id of ids) {
    const [record, found] = [project.chips.record(id), project.scatterers.found(id)];
    const region = regionCentredOn(record.box, project.chips.read(id));
    if ('reason' in found) {
      yield { path: record.source, ...found };
      continue;
    }
    // What is kept is the whole chip's fit, which a network takes in.
    const centres = moved(found, region.x, region.y).centres.filter(({ x, y }) => liesIn(record.box, x, y));
    yield { path: record.source, ...found, centres, region };
  }
}

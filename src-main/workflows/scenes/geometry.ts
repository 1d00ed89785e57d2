import type { SceneGeometry } from '../../../src-preload/contract/geometry.ts';
import type { Corners, Extent } from '../../../src-preload/shared/terms.ts';
import { distanceM, northDegOf } from '../../imagery/geolocation/bearings.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { LonLat } from '../../imagery/raster.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { sceneAtHand } from './scenes.ts';

type Point = [x: number, y: number];

async function sourceOf(project: Project, id: number): Promise<RasterSource> {
  const { path, stamp, options } = await sceneAtHand(project, id);
  return { path, stamp, options: { ...options, geometry: undefined } };
}

/** Empty where the scene has no positions. */
const positionsOf = (workers: WorkerPool, source: RasterSource, points: Point[]): Promise<LonLat[]> =>
  workers.run('locateCentres', { source, boxes: points.map((point) => [...point, ...point]) });

export async function geometryOfScene(workers: WorkerPool, project: Project, id: number): Promise<SceneGeometry> {
  const source = await sourceOf(project, id);
  const { geometry, origins, width, height } = await workers.run('readInfo', source);
  const [x, y] = [width / 2, height / 2];
  const around = await positionsOf(workers, source, [
    [x, y],
    [x + 1, y],
    [x, y + 1],
  ]);
  const northDeg = around.length > 0 ? northDegOf(around) : undefined;
  return { options: project.scenes.get(id).options, known: { geometry, origins }, northDeg };
}

export async function distanceInScene(
  workers: WorkerPool,
  project: Project,
  { id, from, to }: { id: number; from: Point; to: Point },
): Promise<number | undefined> {
  const ends = await positionsOf(workers, await sourceOf(project, id), [from, to]);
  return ends.length > 0 ? distanceM(ends[0], ends[1]) : undefined;
}

export async function extentInScene(
  workers: WorkerPool,
  project: Project,
  { id, corners }: { id: number; corners: Corners },
): Promise<Extent | undefined> {
  const { path, options, stamp } = await sceneAtHand(project, id);
  return workers.run('measureBox', { scene: { path, options, stamp }, corners });
}

// What a comparison reads from the passes' files. It is remembered, since most edits change classes and no places.
import { greatest, groups, mean } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { distance, type GroundGrid } from '../../../src-preload/shared/ground-grid.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import { PATCH_CELLS } from '../../change/ground.ts';
import type { Spot } from '../../change/spots.ts';
import { digest } from '../../digest.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { TaskInput, TaskResult } from '../../jobs/worker-tasks.ts';

export interface ReadablePass {
  source: RasterSource;
  grid: GroundGrid;
  spots: Spot[];
}

const MAX_PATCHES = 3;

const readings = new LRUCache<string, Promise<unknown>>({ max: 512 });

function read<Name extends 'matchGround' | 'readContrasts'>(
  workers: WorkerPool,
  name: Name,
  input: TaskInput<Name>,
): Promise<TaskResult<Name>> {
  const key = digest(JSON.stringify(input));
  const reading = readings.get(key) ?? workers.run(name, input);
  readings.set(key, reading);
  reading.catch(() => readings.delete(key));
  return reading as Promise<TaskResult<Name>>;
}

const placesOf = (spots: Pick<Spot, 'at' | 'lengthM'>[]): typeof spots =>
  spots.map(({ at, lengthM }) => ({ at, lengthM }));

/** Where most targets are, since an error of position varies with the height of the ground. */
function patchMiddles(passes: ReadablePass[], sideM: number): Point[] {
  const isShared = (point: Point): boolean => passes.every(({ grid }) => grid.holds(grid.toPixel(point)));
  let places = passes.flatMap(({ spots }) => spots.map(({ at }) => at)).filter(isShared);
  if (places.length === 0)
    return passes
      .map(({ grid }) => grid.toGround(grid.middle))
      .filter(isShared)
      .slice(0, 1);
  const squareOf = ([east, north]: Point): number => Math.round(east / sideM) * 2 ** 24 + Math.round(north / sideM);
  const middles: Point[] = [];
  while (places.length > 0 && middles.length < MAX_PATCHES) {
    const [square, busiest] = greatest(groups(places, squareOf), ([, inside]) => inside.length)!;
    const middle = [0, 1].map((axis) => mean(busiest, (place) => place[axis])!) as Point;
    middles.push(middle);
    places = places.filter((place) => squareOf(place) !== square && distance(place, middle) > 0.75 * sideM);
  }
  return middles;
}

export function groundScores(
  workers: WorkerPool,
  passes: ReadablePass[],
  cellM: number,
): Promise<Float32Array | undefined> {
  const sideM = PATCH_CELLS * cellM;
  const middles = patchMiddles(passes, sideM);
  const near = (spots: Spot[], middle: Point): Spot[] =>
    spots.filter(({ at, lengthM }) => distance(at, middle) < sideM + lengthM);
  const requests = passes.map(({ source, grid, spots }) => ({
    source,
    grid,
    patches: middles.map((middle) => ({ middle, cellM, objects: placesOf(near(spots, middle)) })),
  }));
  return read(workers, 'matchGround', requests);
}

export async function contrastsIn(
  workers: WorkerPool,
  { source, grid }: ReadablePass,
  places: Pick<Spot, 'at' | 'lengthM'>[],
): Promise<(number | null)[]> {
  return places.length > 0 ? read(workers, 'readContrasts', { source, grid, places: placesOf(places) }) : [];
}

import { extent } from 'd3-array';
import { randomLcg } from 'd3-random';
import umap from 'umap-js';

/** Many neighbours and a wide spacing keep a class in one piece and its points apart. */
const NEIGHBOURS = 20;
const MIN_DISTANCE = 0.7;
const EPOCHS = 150;

/** Lays points of any dimension out in the unit square, by UMAP, so that near ones stay near. It repeats exactly. */
export function umapProjection(points: number[][]): [number, number][] {
  if (points.length < 3) return points.map((_, index) => [index, 0.5]);
  // With few points, a neighbourhood as large as a class would tie every class to every other.
  const nNeighbors = Math.min(NEIGHBOURS, Math.max(Math.floor(points.length / 4), 2));
  const flat = new umap.UMAP({ nNeighbors, minDist: MIN_DISTANCE, nEpochs: EPOCHS, random: randomLcg(1) }).fit(points);
  const [x, y] = [0, 1].map((axis) => {
    const [low = 0, high = 0] = extent(flat, (point) => point[axis]);
    return (point: number[]): number => (point[axis] - low) / (high - low || 1);
  });
  return flat.map((point) => [x(point), y(point)]);
}

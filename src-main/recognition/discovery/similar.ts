import { range, sort } from 'd3-array';
import { NEIGHBOURS, affinitiesOf, type Graph } from './graph.ts';

/** What a step of affinity 1 costs. A weaker one costs the square of its log more, so that many short steps win. */
const STEP_COST = 0.05;

/**
 * The chips that can be reached from the given ones, nearest first. The way leads from neighbour to neighbour, so it runs through a
 * type's other aspects before it crosses to another type at the same aspect.
 */
export function similarChips({ graph, chips }: { graph: Graph; chips: number[] }): number[] {
  const { anchors, anchorCount, cosines, energies, isDescribed } = graph;
  const costs = affinitiesOf(graph).map((affinity, at) =>
    // Descriptors are alike across aspects already, so there a direct step is the best way.
    isDescribed[Math.floor(at / NEIGHBOURS)] && affinity > 0
      ? STEP_COST * (1 - cosines[at])
      : STEP_COST + Math.log(affinity) ** 2,
  );
  const distances = new Float64Array(energies.length).fill(Infinity);
  for (const chip of chips) distances[chip] = 0;

  /** Shortens the ways through a chip's neighbours, and tells whether any did get shorter. */
  const relax = (chip: number): boolean => {
    let changed = false;
    for (let at = chip * NEIGHBOURS; at < (chip + 1) * NEIGHBOURS && costs[at] < Infinity; at++) {
      const [near, far] = distances[chip] < distances[anchors[at]] ? [chip, anchors[at]] : [anchors[at], chip];
      if (distances[near] + costs[at] >= distances[far]) continue;
      distances[far] = distances[near] + costs[at];
      changed = true;
    }
    return changed;
  };

  chips.forEach(relax);
  while (range(anchorCount).filter(relax).length > 0);
  range(anchorCount, energies.length).forEach(relax);
  const reached = range(energies.length).filter((chip) => distances[chip] < Infinity);
  return sort(reached, (chip) => distances[chip]);
}

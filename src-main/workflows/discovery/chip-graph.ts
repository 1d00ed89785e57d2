// The graph of which chips are alike. It depends on no label and on no method, so it is built once and then kept.
import { groups, range, sort } from 'd3-array';
import { randomUUID } from 'node:crypto';
import { pMapIterable } from 'p-map';
import { UserError } from '../../errors.ts';
import type { Chip } from '../../imagery/chip.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import { emptyNeighbours, NEIGHBOURS, type Graph } from '../../recognition/discovery/graph.ts';
import type { Standing } from '../../store/chip-search.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';

/** Every chip is compared with at most so many, so time and memory grow in step with the project. */
export const MAX_ANCHORS = 6000;

/** The first batch sets the window and the components, so it must hold a fair sample. */
const BATCH_CHIPS = 256;

/** Cancelling any other job may end the compute process, and the anchors go with it. */
const MAX_ATTEMPTS = 3;

export interface ChipGraph {
  graph: Graph;
  /** The chip at each place in the graph. */
  ids: number[];
  /** The project's clock when it was begun. */
  asOf: number;
}

/** The order in which chips become anchors: every second one is unknown, and the rest go round the classes. */
function anchorsFirst(standings: Standing[]): number[] {
  const strata = groups(standings, ({ classId, decision, answerId }) =>
    classId !== null ? `labelled ${classId}` : decision === 'open' ? (answerId ?? 'unknown') : decision,
  );
  const turns = strata.flatMap(([stratum, members]) =>
    members.map(({ id }, index) => ({ id, turn: stratum === 'unknown' ? index / strata.length : index })),
  );
  return sort(turns, ({ turn }) => turn).map(({ id }) => id);
}

async function link(
  compute: Compute,
  project: Project,
  ids: number[],
  anchorCount: number,
  job: Job,
): Promise<Graph | undefined> {
  const key = randomUUID();
  const read = (places: number[]): Chip[] => places.map((place) => project.chips.read(ids[place]));
  const report = (done: number): void => job.report('Comparing chips', done / (anchorCount + ids.length));
  const graph: Graph = { anchorCount, ...emptyNeighbours(ids.length) };
  try {
    for (const places of batchesOf(range(anchorCount), BATCH_CHIPS)) {
      report(places[0]);
      if (!(await compute.run('addAnchors', { key, isFirst: places[0] === 0, chips: read(places) }, job))) return;
    }
    const search = async (places: number[]): Promise<boolean> => {
      const found = await compute.run('findNeighbours', { key, chips: read(places), own: places }, job);
      if (!found) return false;
      graph.anchors.set(found.anchors, places[0] * NEIGHBOURS);
      graph.cosines.set(found.cosines, places[0] * NEIGHBOURS);
      graph.energies.set(found.energies, places[0]);
      graph.viewCosines.set(found.viewCosines, places[0]);
      graph.isDescribed.set(found.isDescribed, places[0]);
      report(anchorCount + places[0]);
      return true;
    };
    for await (const found of pMapIterable(batchesOf(range(ids.length), BATCH_CHIPS), search, { concurrency: 2 })) {
      if (!found) return;
    }
    return graph;
  } finally {
    compute.run('dropAnchors', key).catch(() => undefined);
  }
}

export async function buildChipGraph(
  compute: Compute,
  project: Project,
  job: Job,
  maxAnchors = MAX_ANCHORS,
): Promise<ChipGraph> {
  const asOf = project.targets.clock();
  const ids = anchorsFirst(project.search.standings());
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const graph = await link(compute, project, ids, Math.min(ids.length, maxAnchors), job);
    if (graph) return { graph, ids, asOf };
  }
  throw new UserError('The compute process keeps stopping while it compares these chips. Nothing was changed.');
}

// Finds new classes among the unlabelled chips, suggests labels, and finds similar chips. Nothing here changes a label.
import { index, mode } from 'd3-array';
import type { Discovery } from '../../../src-preload/contract/discovery.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import { NONE } from '../../recognition/discovery/graph.ts';
import { NOT_A_TARGET } from '../../recognition/discovery/proposals.ts';
import type { Project } from '../../store/project.ts';
import { buildChipGraph, type ChipGraph } from './chip-graph.ts';
import { scoreUnseenChips } from '../models/classifier.ts';

/** More than anyone looks through at once. */
const MAX_SIMILAR = 1000;

/** Runs work as a job. It is called only where there is much to do, so that a quick answer shows no progress bar. */
export type AsJob = <Result>(work: (job: Job) => Promise<Result>) => Promise<Result>;

const graphs = new WeakMap<Project, Promise<ChipGraph>>();

/** The graph that is kept for this project or is being built, unless it lacks some chip as that is now. */
async function graphOf({ compute }: Engines, project: Project, asJob: AsJob): Promise<ChipGraph> {
  const kept = graphs.get(project);
  if (kept) {
    const { ids, asOf } = await kept;
    const known = new Set(ids);
    if (graphs.get(project) !== kept) return graphs.get(project)!;
    if (!project.targets.reshapedSince(asOf) && project.search.ids({}).every((id) => known.has(id))) return kept;
  }
  const building = asJob(async (job) => {
    await scoreUnseenChips(compute, project, job);
    return buildChipGraph(compute, project, job);
  });
  graphs.set(project, building);
  building.catch(() => graphs.delete(project));
  return building;
}

export async function proposalsFor(
  { workers }: Engines,
  project: Project,
  { graph, ids }: ChipGraph,
  breadth?: number,
): Promise<Discovery> {
  const byId = index(project.search.standings(), ({ id }) => id);
  // A chip that was removed since stays in the graph, as one that nothing is known of.
  const chips = ids.map((id) => byId.get(id));
  const { groups, doubted, next, ...proposed } = await workers.run('propose', {
    graph,
    breadth,
    labels: Int32Array.from(chips, (chip) => chip?.classId ?? (chip?.decision === 'not-target' ? NOT_A_TARGET : NONE)),
    answers: Int32Array.from(chips, (chip) => chip?.answerId ?? NONE),
    open: chips.flatMap((chip, place) => (chip?.decision === 'open' ? [place] : [])),
  });
  const idsAt = (places: number[]): number[] => places.map((place) => ids[place]);
  return {
    ...proposed,
    groups: groups.map(({ kind, label, chips: places }) => ({
      kind,
      classId: label,
      ids: idsAt(places),
      unknown: places.filter((place) => chips[place]!.bestId !== null && chips[place]!.answerId === null).length,
      nearestId: mode(places, (place) => chips[place]!.bestId) ?? null,
    })),
    doubted: doubted
      .filter(({ chip }) => !chips[chip]!.confirmed)
      .map(({ chip, label }) => ({ id: ids[chip], classId: label === NOT_A_TARGET ? null : label })),
    next: idsAt(next),
  };
}

export async function discover(engines: Engines, project: Project, asJob: AsJob, breadth?: number): Promise<Discovery> {
  const graph = await graphOf(engines, project, asJob);
  const live = project.versions.live();
  if (live && project.predictions.unscoredChips(live.version).length > 0) {
    await asJob((job) => scoreUnseenChips(engines.compute, project, job));
  }
  return proposalsFor(engines, project, graph, breadth);
}

/** The given chips, and then those most like them. */
export async function findSimilar(engines: Engines, project: Project, asJob: AsJob, like: number[]): Promise<number[]> {
  const { graph, ids } = await graphOf(engines, project, asJob);
  const given = new Set(like);
  const chips = ids.flatMap((id, place) => (given.has(id) ? [place] : []));
  const places = await engines.workers.run('similarChips', { graph, chips });
  return places.slice(0, chips.length + MAX_SIMILAR).map((place) => ids[place]);
}

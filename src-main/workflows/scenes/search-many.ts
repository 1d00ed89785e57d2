// Detection in many scenes as one job. The scenes that wait are marked in the project, so it outlasts any interruption.
import { basename } from 'node:path';
import type { DetectionSettings, Rejection } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { Engines } from '../../jobs/engines.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import { scoreScene, searchScene } from './detections.ts';

type Searched = { id: number; path: string } | Rejection;

/** A scene of one tile keeps only one thread or process busy at a time, so a long list of such is searched side by side. */
const SIDE_BY_SIDE = { scenes: 3, mostPixels: 1024 ** 2, leastListed: 10 };

function scenesAtOnce(project: Project, ids: number[]): number {
  const sizes = project.scenes.read(ids, ['width', 'height']);
  const areSmall = sizes.every(({ width, height }) => width * height <= SIDE_BY_SIDE.mostPixels);
  return areSmall && ids.length >= SIDE_BY_SIDE.leastListed ? SIDE_BY_SIDE.scenes : 1;
}

export function searchState(project: Project, ids: number[]): { unsearched: number[]; waiting: number[] } {
  return {
    unsearched: ids.filter((id) => !project.passes.state(id).searched),
    waiting: project.scenes.read(ids, ['awaitedSearch']).flatMap(({ id, awaitedSearch }) => (awaitedSearch ? id : [])),
  };
}

/** Null gives the search up. */
export function queueSearch(project: Project, ids: number[], settings: DetectionSettings | null): void {
  project.transaction(() => project.scenes.write(ids, { awaitedSearch: settings }));
}

/**
 * Searches those of these scenes that wait, and has the live model name what it has not seen in the others. Gives each
 * scene as it is done, or why it could not be. That one waits no more, and the rest go on.
 */
export async function* searchWaiting(
  engines: Engines,
  project: Project,
  ids: number[],
  job: Job,
): AsyncGenerator<Searched> {
  let latest = 0;
  const searchOne = async (id: number, index: number): Promise<Searched[]> => {
    job.signal.throwIfAborted();
    const [{ path, removed, awaitedSearch }] = project.scenes.read([id], ['path', 'removed', 'awaitedSearch']);
    if (removed) return [];
    latest = index;
    // The bar would go to and fro if the earlier scenes under way moved it too.
    const report: Job['report'] = (...progress) => void (index === latest && job.report(...progress));
    const step = stepOf({ ...job, report }, `${index + 1} of ${ids.length}: ${basename(path)}`, index, ids.length);
    const work = awaitedSearch
      ? searchScene(engines, project, id, awaitedSearch, step)
      : scoreScene(engines, project, id, step);
    const outcome = await work.then(
      () => ({ id, path }),
      (error) => {
        if (!(error instanceof UserError)) throw error;
        return { path, reason: error.message.replace(`${path}: `, '').replace(`${path} `, 'it ') };
      },
    );
    if (awaitedSearch) queueSearch(project, [id], null);
    return [outcome];
  };
  const atOnce = scenesAtOnce(project, ids);
  const underWay: Promise<Searched[]>[] = [];
  try {
    for (const [index, id] of ids.entries()) {
      underWay.push(searchOne(id, index));
      underWay.at(-1)!.catch(() => undefined);
      if (underWay.length >= atOnce) yield* await underWay.shift()!;
    }
    while (underWay.length > 0) yield* await underWay.shift()!;
  } finally {
    await Promise.allSettled(underWay);
  }
}

export async function searchScenes(
  engines: Engines,
  project: Project,
  { sceneIds, settings }: { sceneIds: number[]; settings?: DetectionSettings },
  job: Job,
): Promise<Rejection[]> {
  if (settings) queueSearch(project, sceneIds, settings);
  const outcomes = await Array.fromAsync(searchWaiting(engines, project, sceneIds, job));
  return outcomes.filter((outcome) => 'reason' in outcome);
}

// `detect --save`: the search that the app makes, with its results read back from the project.
import { existsSync } from 'node:fs';
import type { DetectionSettings, ReadOptions } from '../../../src-preload/shared/terms.ts';
import { centreOf } from '../../../src-preload/shared/boxes.ts';
import { UserError } from '../../errors.ts';
import { listFiles } from '../../imagery/datasets/walk.ts';
import { locateByTies } from '../../imagery/geolocation/placement.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import { Project } from '../../store/project.ts';
import { addScenes } from '../../workflows/imports/import.ts';
import { adviceOn } from '../../workflows/review/advise.ts';
import type { DetectionRow } from '../../workflows/scenes/export-detections.ts';
import { sealScenes } from '../../workflows/scenes/identity.ts';
import { placeScenes } from '../../workflows/scenes/place.ts';
import { setSceneOptions } from '../../workflows/scenes/scenes.ts';
import { queueSearch, searchState, searchWaiting } from '../../workflows/scenes/search-many.ts';
import { placed } from '../../workflows/sites/grids.ts';
import { updateSite } from '../../workflows/sites/update.ts';
import { reportRejections, warn } from './output.ts';

export interface SavedSearch {
  project: string;
  paths: string[];
  site?: string;
  time?: string;
  resume?: boolean;
  options: ReadOptions;
  settings: DetectionSettings;
}

/** Files are added to the project if need be, and take the geometry that is given. */
async function chosenScenes({ workers }: Engines, project: Project, search: SavedSearch, job: Job): Promise<number[]> {
  const { paths, site, time, options } = search;
  if (paths.length === 0)
    return site === undefined
      ? project.scenes.list().map(({ id }) => id)
      : project.sites.sceneIds(project.sites.named(site).id);
  const { ids, rejected } = await addScenes(workers, project, { paths, options, site, time }, job);
  reportRejections(rejected);
  for (const { id, options: present } of project.scenes.read(ids, ['options'])) {
    const wanted = { band: options.band ?? present.band, geometry: { ...present.geometry, ...options.geometry } };
    if (options.band ?? Object.keys(options.geometry ?? {}).length) await setSceneOptions(workers, project, id, wanted);
  }
  return ids;
}

function rowsOf(project: Project, sceneId: number, path: string): (DetectionRow & { id: number })[] {
  const [[scene], names] = [placed(project, [sceneId]), project.classes.names()];
  const locate = scene.placement?.ties && locateByTies(scene.placement.ties, scene);
  return project.sceneTargets
    .withIds(project.sceneTargets.idsIn(sceneId))
    .filter(({ origin, decision }) => origin === 'detected' && decision !== 'not-target')
    .map(({ id, box, corners, score, strength, extent, prediction }) => ({
      ...{ path, id, box, corners: corners ?? undefined, score: score ?? undefined, strength: strength ?? undefined },
      ...{ ...extent, ...locate?.(...centreOf(box)) },
      ...(prediction && {
        best: names.get(prediction.bestId),
        label: names.get(prediction.classId ?? NaN) ?? null,
        possibly: prediction.possibly ? names.get(prediction.bestId) : null,
        known: prediction.known,
        confidence: prediction.confidence,
      }),
    }));
}

/** Gives each scene's detections when it is done, but for those that have been dismissed. */
export async function* searchAndSave(
  engines: Engines,
  search: SavedSearch,
  job: Job,
): AsyncGenerator<{ path: string; rows: DetectionRow[]; advice: string[] }> {
  if (search.paths.length > 0 && !existsSync(search.project)) {
    // A mistyped path must not leave a new, empty project behind.
    const { files, rejected } = await listFiles(search.paths);
    if (files.length === 0) return reportRejections(rejected);
  }
  using project = new Project(search.project, { create: search.paths.length > 0 });
  if (project.versions.live()) engines.compute.warmUp();
  else warn(`${search.project} has no live model, so the objects are found but not named.`);
  const chosen = await chosenScenes(engines, project, search, job);
  const ids = search.resume ? searchState(project, chosen).waiting : chosen;
  if (chosen.length === 0 && search.paths.length === 0) throw new UserError(`${project.path} has no scenes to search.`);
  if (search.resume && ids.length === 0) warn('No search is waiting to be resumed.');
  if (!search.resume) queueSearch(project, ids, search.settings);
  await placeScenes(engines.workers, project, job);

  for await (const done of searchWaiting(engines, project, ids, job)) {
    if ('reason' in done) reportRejections([done]);
    else {
      const rows = rowsOf(project, done.id, done.path);
      yield {
        path: done.path,
        rows,
        advice: await adviceOn(
          engines,
          project,
          rows.map(({ id }) => id),
        ),
      };
    }
  }
  for (const siteId of new Set(project.scenes.read(chosen, ['siteId']).map((scene) => scene.siteId)))
    if (siteId !== null) await updateSite(engines.workers, project, siteId, job);
  await sealScenes(project, project.scenes.withoutChecksum(), job);
}

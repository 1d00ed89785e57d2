// The list of targets that the command line prints and every export holds.
import { group, sort } from 'd3-array';
import pMap from 'p-map';
import type { SceneTarget } from '../../../src-preload/contract/scenes.ts';
import type { TargetOrigin } from '../../../src-preload/contract/targets.ts';
import {
  classIdOf,
  decisionOf,
  isDismissed,
  outlineOf,
  possibleIdOf,
  sizeOf,
  type ListedDecision,
  type TargetSize,
} from '../../../src-preload/shared/target-list.ts';
import type { Box, Corners, Point, Rejection } from '../../../src-preload/shared/terms.ts';
import { centreOf } from '../../../src-preload/shared/boxes.ts';
import { UserError } from '../../errors.ts';
import { rounded } from '../../imagery/annotations/annotation.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { LonLat, RasterInfo } from '../../imagery/raster.ts';
import type { Engines } from '../../jobs/engines.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import type { Scene } from '../../store/scenes.ts';
import { scoreScene } from '../scenes/detections.ts';
import { placeScenes } from '../scenes/place.ts';
import { sceneAtHand } from '../scenes/scenes.ts';
import { nameAndUpdateSite } from '../sites/update.ts';
import { mapBatchesInTurns, mapInTurns, nextTurn } from '../turns.ts';

/** About a centimetre. */
const POSITION_DIGITS = 7;

/** The fields that docs/command-line.md describes. */
export interface TargetRow {
  id: number;
  scene: string;
  site: string | null;
  time: string | null;
  class: string | null;
  status: 'confirmed' | 'predicted' | null;
  decision: ListedDecision;
  origin: TargetOrigin;
  lon: number | null;
  lat: number | null;
  lengthM: number | null;
  widthM: number | null;
  headingDeg: number | null;
  note: string | null;
  decidedBy: string | null;
  decidedAt: string | null;
  modelVersion: number | null;
  box: Box;
  corners: Corners | null;
  score: number | null;
  strength: number | null;
  proposedClass: string | null;
  label: string | null;
  possibly: string | null;
  best: string | null;
  known: number | null;
  confidence: number | null;
}

export interface ListedTarget {
  row: TargetRow;
  classId: number | null;
  size: TargetSize;
  /** Its outline on the ground. Empty where that is not known. */
  footprint: LonLat[];
}

export interface ListedScene {
  scene: Scene;
  /** Left out where the scene cannot be read. */
  file?: { source: RasterSource; info: RasterInfo };
  targets: ListedTarget[];
}

export interface TargetList {
  /** In order of time. */
  scenes: ListedScene[];
  rejected: Rejection[];
}

export interface Selection {
  sceneIds: number[];
  /** Just these, in this order and as they stand, which is how a screen gives its list. */
  ids?: number[];
  /** Otherwise, which of each scene's targets are listed: by default all but the dismissed. */
  choose?: (targets: SceneTarget[]) => SceneTarget[];
}

function listed(
  project: Project,
  scene: Scene,
  targets: SceneTarget[],
  info?: RasterInfo,
  places?: LonLat[][],
): Promise<ListedTarget[]> {
  const names = project.classes.names();
  const nameOf = (classId: number | null = null): string | null => (classId === null ? null : names.get(classId)!);
  const site = scene.siteId === null ? null : project.sites.get(scene.siteId).name;
  const modelVersion = project.versions.live()?.version ?? null;
  return mapInTurns(targets, (target, index) => {
    const { id, origin, note, decidedBy, decidedAt, box, corners, score, strength, proposedClass, prediction } = target;
    const [classId, size, isOpen] = [
      classIdOf(target),
      sizeOf(target, info?.geometry ?? {}),
      target.decision === 'open',
    ];
    const [centre = { lon: null, lat: null }, ...footprint] = (places?.[index] ?? []).map(({ lon, lat }) => ({
      lon: rounded(lon, POSITION_DIGITS),
      lat: rounded(lat, POSITION_DIGITS),
    }));
    const metres = (side: number): number | null => (size.unit === 'm' ? Number(side.toFixed(1)) : null);
    const row: TargetRow = {
      ...{ id, scene: scene.path, site, time: scene.time, class: nameOf(classId) },
      status: classId === null ? null : isOpen ? 'predicted' : 'confirmed',
      ...{ decision: decisionOf(target), origin, ...centre, lengthM: metres(size.length), widthM: metres(size.width) },
      headingDeg: target.extent?.headingDeg ?? null,
      ...{ note, decidedBy: isOpen ? null : decidedBy, decidedAt: isOpen ? null : decidedAt, modelVersion },
      ...{ box, corners, score, strength, proposedClass },
      ...{
        label: nameOf(prediction?.classId),
        possibly: nameOf(possibleIdOf(target)),
        best: nameOf(prediction?.bestId),
      },
      ...{ known: prediction?.known ?? null, confidence: prediction?.confidence ?? null },
    };
    return { row, classId, size, footprint };
  });
}

/** A target's centre, and then its corners. */
const pointsOf = (target: SceneTarget): Point[] => [centreOf(target.box), ...outlineOf(target)];

export async function listTargets(
  engines: Engines,
  project: Project,
  { sceneIds, ids, choose = (all) => all.filter((target) => !isDismissed(target)) }: Selection,
  job: Job,
): Promise<TargetList> {
  const { workers } = engines;
  await placeScenes(workers, project, job);
  // That dismisses a site's fixed clutter in its new passes.
  for (const siteId of new Set(ids ? [] : sceneIds.flatMap((id) => project.scenes.get(id).siteId ?? [])))
    await nameAndUpdateSite(engines, project, siteId, job);
  const given = ids && group(project.targets.read(ids, ['sceneId']), ({ sceneId }) => sceneId);
  const scenes = sort(
    sceneIds.map((id) => project.scenes.get(id)),
    ({ time }) => time ?? undefined,
  );
  const rejections = new Map<Scene, Rejection>();
  const reject = (scene: Scene) => (error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    rejections.set(scene, { path: scene.path, reason: error.message.replace(scene.path, '').replace(/^:? /, '') });
    return undefined;
  };
  // Opening a scene in the app would name its targets too.
  for (const [index, scene] of given ? [] : scenes.entries()) {
    job.signal.throwIfAborted();
    await scoreScene(engines, project, scene.id, stepOf(job, 'Naming targets', index, scenes.length)).catch(
      reject(scene),
    );
    await nextTurn();
  }

  const listScene = async (scene: Scene, index: number): Promise<ListedScene> => {
    job.report('Listing targets', index / scenes.length);
    const wanted = given ? (given.get(scene.id)?.map(({ id }) => id) ?? []) : project.sceneTargets.idsIn(scene.id);
    const all = (await mapBatchesInTurns(wanted, (batch) => project.sceneTargets.withIds(batch))).flat();
    const targets = given ? all : choose(all);
    const read = await sceneAtHand(project, scene.id)
      .then(async (source) => ({
        source,
        ...(await workers.run('locateOutlines', { source, outlines: targets.map(pointsOf) })),
      }))
      .catch(reject(scene));
    return {
      scene,
      file: read && { source: read.source, info: read.info },
      targets: await listed(project, scene, targets, read?.info, read?.places),
    };
  };
  return {
    scenes: await pMap(scenes, listScene, { concurrency: 2 * workers.size, signal: job.signal }),
    rejected: scenes.flatMap((scene) => rejections.get(scene) ?? []),
  };
}

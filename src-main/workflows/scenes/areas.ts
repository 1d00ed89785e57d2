// Ground to search or to leave out, and ground that is fully reviewed.
import { basename, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { AreaList, AreaScope, Placement } from '../../../src-preload/contract/areas.ts';
import type { Outcome } from '../../../src-preload/contract/targets.ts';
import { AREA_WORDS, type AreaKind } from '../../../src-preload/shared/areas.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { UserError } from '../../errors.ts';
import { intersection, pixelsIn, wholeMask, type Mask } from '../../imagery/areas/mask.ts';
import type { PackedArea } from '../../imagery/areas/tasks.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import { UNWATCHED } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Area } from '../../store/areas.ts';
import type { Project } from '../../store/project.ts';
import { commit, type Change } from '../labels/steps.ts';
import { sceneAtHand } from './scenes.ts';

export interface AreaRequest {
  kind: AreaKind;
  scope: AreaScope;
  /** The scenes that each get the area. Under a wider scope, the one that it is drawn in, if any. */
  sceneIds: number[];
  /** For a site's area. Left out, it is that of the scene. */
  siteId?: number;
  /** A file of polygons, or else an outline in pixels, or else the whole scene. */
  path?: string;
  outline?: Point[];
}

export function listAreas({ areas, scenes }: Project, sceneId: number): AreaList {
  const scene = scenes.read([sceneId], ['annotated', 'siteId']).at(0);
  return { areas: areas.of(sceneId), annotated: scene?.annotated === 1, isInSite: Boolean(scene?.siteId) };
}

export interface AreaFiles {
  within?: string[];
  leaveOut?: string[];
}

const packedAreas = ({ areas }: Project, ids: number[]): PackedArea[] =>
  areas.read(ids, ['kind']).map(({ id, kind }) => ({ kind, shape: areas.shape(id) }));

/** The areas that limit a search of a scene, or with null of one that is not in the project. */
const searchLimits = (project: Project, sceneId: number | null): number[] =>
  project.areas.of(sceneId).flatMap(({ id, kind }) => (kind === 'reviewed' ? [] : id));

async function sourceOf(project: Project, sceneId: number): Promise<RasterSource> {
  const { path, options, stamp } = await sceneAtHand(project, sceneId);
  return { path, options, stamp };
}

/** Each comparison of passes asks for both of theirs, and placing a coastline takes longer than the rest of it. */
const searchedMasks = new WeakMap<Project, LRUCache<string, Mask>>();

export async function searchedGround(workers: WorkerPool, project: Project, sceneId: number): Promise<Mask> {
  const ids = searchLimits(project, sceneId);
  if (ids.length === 0) return wholeMask(project.scenes.get(sceneId));
  const scene = await sourceOf(project, sceneId);
  const masks = searchedMasks.get(project) ?? new LRUCache({ max: 16 });
  searchedMasks.set(project, masks);
  const key = JSON.stringify([scene, ids]);
  const mask = masks.get(key) ?? (await workers.run('maskAreas', { scene, areas: packedAreas(project, ids) })).searched;
  masks.set(key, mask);
  return mask;
}

/**
 * For scenes that need not be in a project: the ground to search in each, or nothing for all of it. The project's areas
 * hold too, but files of areas to search take the place of its own.
 */
export async function groundChooser(
  workers: WorkerPool,
  { within = [], leaveOut = [] }: AreaFiles,
  project?: Project,
): Promise<(scene: RasterSource) => Promise<Mask | undefined>> {
  const read = (kind: AreaKind) => async (path: string) => ({ kind, ...(await workers.run('readAreas', path)) });
  const given = await Promise.all([...within.map(read('search')), ...leaveOut.map(read('leave-out'))]);
  const idOf = new Map(project?.scenes.list().map(({ id, path }) => [path, id]));
  return async (scene) => {
    const own = project ? packedAreas(project, searchLimits(project, idOf.get(resolve(scene.path)) ?? null)) : [];
    const areas = [...given, ...own.filter(({ kind }) => kind !== 'search' || within.length === 0)];
    if (areas.length === 0) return undefined;
    const { searched, unplaced } = await workers.run('maskAreas', { scene, areas });
    if (given.length > 0 && unplaced > 0)
      throw new UserError('it has no positions, so the areas cannot be placed in it');
    return searched;
  };
}

export async function placeAreas(
  workers: WorkerPool,
  project: Project,
  sceneId: number,
  ids: number[],
): Promise<Placement> {
  const [scene, { width, height }] = [await sourceOf(project, sceneId), project.scenes.get(sceneId)];
  const { outlines, searched } = await workers.run('placeAreas', { scene, areas: packedAreas(project, ids) });
  return { outlines, searchedShare: pixelsIn(searched) / (width * height) };
}

interface NewArea extends Partial<Area> {
  shape: Uint8Array;
}

async function areaInScene(
  workers: WorkerPool,
  project: Project,
  sceneId: number,
  { kind, scope, path, outline }: AreaRequest,
  fromFile?: Uint8Array,
): Promise<NewArea> {
  const scene = await sourceOf(project, sceneId);
  const name = basename(scene.path);
  const { shape, isOnEarth } = fromFile
    ? { shape: fromFile, isOnEarth: true }
    : await workers.run('shapeInScene', { scene, outline, inPixels: kind === 'reviewed' });
  const { searched: inside, unplaced } = await workers.run('maskAreas', { scene, areas: [{ kind: 'search', shape }] });
  if (unplaced > 0) throw new UserError(`${name} has no positions, so an area from a file cannot be placed in it.`);
  if (inside.length === 0)
    throw new UserError(
      `${path ? `No polygon of ${basename(path)} covers any` : 'That outline covers none'} of ${name}.`,
    );
  if (scope !== 'scene') {
    if (!isOnEarth) throw new UserError(`${name} has no positions, so an area that is drawn in it is its own.`);
    return { shape };
  }
  if (kind !== 'reviewed') return { sceneId, shape };
  const ground = intersection(inside, await searchedGround(workers, project, sceneId));
  if (ground.length === 0) throw new UserError(`All of that is left out of the search of ${name}.`);
  return { sceneId, shape, ground };
}

export async function addAreas(
  workers: WorkerPool,
  project: Project,
  request: AreaRequest,
  job = UNWATCHED,
): Promise<Outcome> {
  const { kind, scope, sceneIds, path, outline } = request;
  if (kind === 'reviewed' && scope !== 'scene') throw new UserError('Reviewed ground belongs to one scene.');
  const siteId = scope === 'site' ? (request.siteId ?? project.scenes.get(sceneIds[0]).siteId) : undefined;
  if (siteId === null) throw new UserError('This scene is in no site.');
  const file = path === undefined ? undefined : await workers.run('readAreas', resolve(path));
  const added: NewArea[] = [];
  if (file && scope !== 'scene') added.push({ shape: file.shape });
  else {
    for (const id of sceneIds) {
      job.signal.throwIfAborted();
      job.report('Placing areas', added.length / sceneIds.length);
      added.push(await areaInScene(workers, project, id, request, file?.shape));
    }
  }
  job.signal.throwIfAborted();

  const name = path === undefined ? (outline ? 'Drawn area' : 'Whole scene') : basename(path);
  const what = path === undefined ? counted(added.length, outline ? 'area' : 'scene') : name;
  const isSearched = project.scenes.read(sceneIds, ['search']).some(({ search }) => search);
  const notes: Change['notes'] = [
    !!file?.others && `Its ${counted(file.others, 'point or line is', 'points and lines are')} not used.`,
    kind === 'reviewed'
      ? 'The detector will learn that what has no box there is empty.'
      : isSearched && 'It holds from the next search.',
  ];
  return project.transaction(() => {
    const ids = added.map(({ shape, ...area }) => project.areas.stage({ kind, name, siteId, ...area }, shape));
    const edits = { areas: ids.map((id) => ({ id, removed: 0 as const })) };
    const words = kind === 'reviewed' ? `as ${AREA_WORDS[kind]}` : AREA_WORDS[kind];
    return commit(project, { deeds: [[file ? 'Import' : 'Mark', `${what} ${words}`]], edits, notes });
  });
}

export function removeAreas(project: Project, ids: number[]): Outcome {
  const present = new Set(project.areas.all().map(({ id }) => id));
  const absent = ids.find((id) => !present.has(id));
  if (absent !== undefined) throw new UserError(`This project has no area ${absent}.`);
  const edits = { areas: ids.map((id) => ({ id, removed: 1 as const })) };
  return commit(project, { deeds: [['Remove', counted(new Set(ids).size, 'area')]], edits });
}

/** For scenes whose annotations leave targets out, which the detector would otherwise learn to miss. */
export function doubtAnnotations(project: Project, sceneIds: number[]): Outcome {
  return commit(project, {
    deeds: [['Mark', `the annotations of ${counted(sceneIds.length, 'scene')} as incomplete`]],
    edits: { scenes: sceneIds.map((id) => ({ id, annotated: 0 })) },
  });
}

// What arrived, departed and stayed between two passes.
import { rollups, sort } from 'd3-array';
import type { Change, ChangeKind, Comparison } from '../../../src-preload/contract/sites.ts';
import { CHANGE_KINDS } from '../../../src-preload/shared/change-words.ts';
import { plus, type GroundGrid } from '../../../src-preload/shared/ground-grid.ts';
import { cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import { isStillThere } from '../../change/contrast.ts';
import { cellOf, register } from '../../change/register.ts';
import { matched, nearPairs } from '../../change/spots.ts';
import { centreOf } from '../../../src-preload/shared/boxes.ts';
import { digest } from '../../digest.ts';
import { UserError } from '../../errors.ts';
import { covers, wholeMask, type Mask } from '../../imagery/areas/mask.ts';
import type { Locate } from '../../imagery/geolocation/earth.ts';
import { locateByTies } from '../../imagery/geolocation/placement.ts';
import { stampOf } from '../../imagery/stamp.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { searchedGround } from '../scenes/areas.ts';
import { sceneAtHand } from '../scenes/scenes.ts';
import { mapInTurns, nextTurn } from '../turns.ts';
import { gridOf, isInMetres, middleOf, placed, spotsOf, type TargetSpot } from './grids.ts';
import { contrastsIn, groundScores, type ReadablePass } from './pixels.ts';

interface Side {
  id: number;
  grid: GroundGrid;
  locate?: Locate;
  /** The dismissed ones too: they help to co-register. */
  spots: TargetSpot[];
  inMetres: boolean;
  isSearched: boolean;
  /** The pixels that its search areas leave in. Where it has such areas, that takes its file. */
  searched?: Mask;
  /** Where a person vouches that every target has its box. */
  reviewed: Mask;
}

type Readable = Side & ReadablePass;

/** A row that is shifted by one place gains an arrival at one end and a departure at the other. */
const CLOSE_CALL = 2;

const basisOf = (project: Project, ids: number[]): string =>
  digest(ids.map((id) => project.passes.state(id).basis).join());

/** A comparison that was made while a file was away is made again when that is back. */
export function isCompared(project: Project, fromId: number, toId: number): boolean {
  const stored = project.passes.stored(fromId, toId);
  if (stored?.basis !== basisOf(project, [fromId, toId])) return false;
  return stored.summary.withPixels || [fromId, toId].some((id) => stampOf(project.scenes.get(id).path) === undefined);
}

function sidesOf(project: Project, ids: number[]): Promise<Side[]> {
  const scenes = placed(project, ids);
  const origin = scenes.map(middleOf).find(Boolean);
  return mapInTurns(scenes, (scene) => {
    const [grid, ties] = [gridOf(scene, origin), scene.placement?.ties];
    return {
      ...{ id: scene.id, grid, locate: ties ? locateByTies(ties, scene) : undefined },
      spots: spotsOf(project.passes.targets(scene.id), grid),
      inMetres: isInMetres(scene),
      isSearched: project.passes.state(scene.id).searched === 1,
      searched: project.areas.of(scene.id).every(({ kind }) => kind === 'reviewed') ? wholeMask(scene) : undefined,
      reviewed: project.areas.reviewed({ ...scene, ...project.scenes.read([scene.id], ['annotated'])[0] }),
    };
  });
}

async function withFile(workers: WorkerPool, project: Project, side: Side): Promise<Readable> {
  const { path, options, stamp } = await sceneAtHand(project, side.id);
  return { ...side, source: { path, options, stamp }, searched: await searchedGround(workers, project, side.id) };
}

/** An object that an edge cuts may not have been detected. */
const holdsWhole = ({ grid }: Side, { at, lengthM }: TargetSpot): boolean =>
  cornersOf([...plus(at, [lengthM, lengthM], -0.35), ...plus(at, [lengthM, lengthM], 0.35)]).every((corner) =>
    grid.holds(grid.toPixel(corner)),
  );

/** What became of objects that only one pass has, where the other lies `offset` from it. Undefined if truly absent. */
async function excusesFor(
  workers: WorkerPool,
  lone: TargetSpot[],
  [own, other]: (Side | Readable)[],
  offset: Point,
): Promise<(ChangeKind | undefined)[]> {
  const there = lone.map((spot) => ({ ...spot, at: plus(spot.at, offset) }));
  const isReviewed = ({ at }: TargetSpot): boolean => covers(other.reviewed, other.grid.toPixel(at));
  const excuses = there.map((spot): ChangeKind | undefined => {
    if (!holdsWhole(other, spot)) return 'not-covered';
    if (isReviewed(spot)) return undefined;
    if (!other.isSearched) return 'not-searched';
    if (!other.searched) return 'unclear';
    return covers(other.searched, other.grid.toPixel(spot.at)) ? undefined : 'not-covered';
  });
  if (!('source' in own && 'source' in other)) return excuses;

  const open = [...excuses.keys()].filter((index) => !excuses[index]);
  const [ownDb, otherDb] = await Promise.all([
    contrastsIn(
      workers,
      own,
      open.map((index) => lone[index]),
    ),
    contrastsIn(
      workers,
      other,
      open.map((index) => there[index]),
    ),
  ]);
  // What the analyst has dismissed or reviewed there is known to be no target, however bright.
  const dismissed = other.spots.filter((spot) => spot.dismissed);
  const judged = new Set(nearPairs(there, dismissed, [0, 0], other.grid.pixelM).map(([spot]) => spot));
  open.forEach((index, place) => {
    const db = otherDb[place];
    if (db === null) excuses[index] = 'not-covered';
    else if (isStillThere(ownDb[place], db) && !judged.has(there[index]) && !isReviewed(there[index]))
      excuses[index] = 'unclear';
  });
  return excuses;
}

type Pairing = { change: ChangeKind; before?: TargetSpot; after?: TargetSpot };

function changeOf({ change, before, after }: Pairing, sides: Side[]): Change {
  const { box } = (after ?? before)!;
  const { lon = null, lat = null } = sides[after ? 1 : 0].locate?.(...centreOf(box)) ?? {};
  return {
    ...{ change, fromId: before?.id ?? null, toId: after?.id ?? null },
    classId: after?.classId ?? before?.classId ?? null,
    formerClassId: change === 'changed-class' ? before!.classId : null,
    ...{ box, lon, lat },
  };
}

/** With no offset, the passes have no ground in common. */
async function pairingsAt(workers: WorkerPool, sides: Side[], pixelM: number, offset?: Point): Promise<Pairing[]> {
  const listed = sides.map(({ spots }) => spots.filter(({ dismissed }) => !dismissed));
  const pairs = offset ? matched(listed[0], listed[1], offset, pixelM) : [];
  const pairings = pairs.map(([before, after]): Pairing => {
    const differs = before.classId !== null && after.classId !== null && before.classId !== after.classId;
    return { change: differs ? 'changed-class' : 'unchanged', before, after };
  });
  const paired = new Set(pairs.flat());
  for (const [side, kind] of (['departed', 'arrived'] as const).entries()) {
    const lone = listed[side].filter((spot) => !paired.has(spot));
    const excuses =
      offset &&
      (await excusesFor(workers, lone, [sides[side], sides[1 - side]], plus([0, 0], offset, side === 0 ? 1 : -1)));
    for (const [index, spot] of lone.entries())
      pairings.push({
        change: excuses ? (excuses[index] ?? kind) : 'not-covered',
        [side === 0 ? 'before' : 'after']: spot,
      });
  }
  return pairings;
}

const movesIn = ({ pairings }: { pairings: Pairing[] }): number =>
  pairings.filter(({ change }) => change === 'arrived' || change === 'departed').length;

async function compare(workers: WorkerPool, sides: (Side | Readable)[]): Promise<Omit<Comparison, 'fromId' | 'toId'>> {
  const pixelM = Math.max(...sides.map(({ grid }) => grid.pixelM));
  const readable = sides.filter((side) => 'source' in side);
  const withPixels = readable.length > 0;
  // A pass with no position cannot be laid on one that has.
  const meet = !sides[0].locate === !sides[1].locate;
  const [before, after] = sides.map(({ spots }) => (meet ? spots : []));
  const zScores =
    withPixels && meet ? await groundScores(workers, readable, cellOf([...before, ...after], pixelM)) : undefined;
  await nextTurn();
  const { rivals, ...registration } = register(before, after, pixelM, zScores);
  await nextTurn();

  // The pixels show what the detector missed, so the offset that leaves the fewest changes is taken.
  const tried = [];
  for (const offset of [registration.offset, ...rivals])
    tried.push({ offset, pairings: await pairingsAt(workers, sides, pixelM, meet ? offset : undefined) });
  const [best, next] = sort(tried, movesIn);
  const doubtful = tried.length > 1 ? movesIn(next) - movesIn(best) <= CLOSE_CALL : registration.doubtful;
  const changes = sort(
    await mapInTurns(best.pairings, (pairing) => changeOf(pairing, sides)),
    ({ change }) => CHANGE_KINDS.indexOf(change),
    ({ fromId, toId }) => toId ?? fromId!,
  );
  const inMetres = sides.every((side) => side.inMetres);
  const searched = sides.every(({ isSearched }) => isSearched);
  const tally = Object.fromEntries(
    rollups(
      changes,
      ({ length }) => length,
      ({ change }) => change,
    ),
  );
  return {
    registration: { ...registration, offset: best.offset, doubtful },
    tally,
    withPixels,
    inMetres,
    searched,
    changes,
  };
}

/** As it is stored, if that is current. */
export async function comparePasses(
  workers: WorkerPool,
  project: Project,
  fromId: number,
  toId: number,
): Promise<Comparison> {
  if (fromId === toId) throw new UserError('A pass cannot be compared with itself.');
  if (isCompared(project, fromId, toId)) {
    const { summary } = project.passes.stored(fromId, toId)!;
    return { fromId, toId, ...summary, changes: project.passes.changes(fromId, toId) };
  }
  const ids = [fromId, toId].map((id) => project.scenes.get(id).id);
  const [basis, sides] = [basisOf(project, ids), await sidesOf(project, ids)];
  const { changes, ...summary } = await Promise.all(sides.map((side) => withFile(workers, project, side)))
    .then((readable) => compare(workers, readable))
    .catch((error) => {
      if (error instanceof UserError) return compare(workers, sides);
      throw error;
    });
  const stored = project.passes.stored(fromId, toId);
  // Saving what is there already would set off every query again.
  if (stored?.basis !== basis || stored.summary.withPixels !== summary.withPixels)
    project.transaction(() => project.passes.saveComparison(fromId, toId, basis, summary, changes));
  return { fromId, toId, ...summary, changes };
}

// What is dismissed in one pass is dismissed in the site's others, for as long as that dismissal stands.
import { groups } from 'd3-array';
import { plus } from '../../../src-preload/shared/ground-grid.ts';
import { nearPairs } from '../../change/spots.ts';
import { digest } from '../../digest.ts';
import type { Project } from '../../store/project.ts';
import { nextTurn } from '../turns.ts';
import { gridOf, originOf, placed, spotsOf, type TargetSpot } from './grids.ts';
import { siteOverview } from './overview.ts';

const MOST_LENGTH_RATIO = 1.6;
const MOST_STRENGTH_GAIN_DB = 6;

/** A vehicle may park where a bush was dismissed. It is then larger or brighter, or the model names it. */
function isAlike(clutter: TargetSpot, found: TargetSpot): boolean {
  const lengths = [clutter.lengthM, found.lengthM];
  return (
    Math.max(...lengths) <= MOST_LENGTH_RATIO * Math.min(...lengths) &&
    (found.strength ?? -Infinity) <= (clutter.strength ?? Infinity) + MOST_STRENGTH_GAIN_DB &&
    (found.classId === null || found.classId === clutter.classId)
  );
}

/** The passes must have been co-registered. */
export async function carryClutter(project: Project, siteId: number, signal: AbortSignal): Promise<void> {
  const { passes } = siteOverview(project, siteId);
  const origin = originOf(project, siteId);
  const grids = placed(
    project,
    passes.map(({ id }) => id),
  ).map((scene, index) => ({
    grid: gridOf(scene, origin).moved(plus([0, 0], passes[index].offset, -1)),
    isOnGround: !origin || Boolean(scene.placement?.ties),
  }));
  const dismissed = passes.map(({ id }, index) =>
    grids[index].isOnGround ? spotsOf(project.passes.clutter(id), grids[index].grid) : [],
  );
  const all = digest(JSON.stringify(dismissed));
  const hasAny = dismissed.some(({ length }) => length > 0);
  const carried = new Map<number, string>();

  for (const [index, { id, offset }] of passes.entries()) {
    const basisNow = (): string => (hasAny ? digest([all, offset, project.passes.state(id).basis].join()) : 'none');
    if (project.scenes.read([id], ['clutterBasis'])[0].clutterBasis === basisNow()) continue;
    const { grid, isOnGround } = grids[index];
    const unjudged = spotsOf(
      project.passes.targets(id).filter((target) => target.unjudged),
      grid,
    );
    const near = nearPairs(isOnGround ? dismissed.toSpliced(index, 1).flat() : [], unjudged, [0, 0], grid.pixelM);
    const sources = new Map(
      near
        .filter((pair) => isAlike(...pair))
        .reverse()
        .map(([clutter, found]) => [found, clutter.id]),
    );
    const sourceOf = (spot: TargetSpot): number | null => sources.get(spot) ?? null;
    const changed = unjudged.filter((spot) => sourceOf(spot) !== (spot.dismissed ? spot.clutterOf : null));
    if (changed.length > 0) {
      project.transaction(() => {
        for (const [sourceId, spots] of groups(changed, sourceOf))
          project.passes.carryClutter(
            spots.map((spot) => spot.id),
            sourceId,
          );
      });
    }
    carried.set(id, basisNow());
    await nextTurn();
    signal.throwIfAborted();
  }
  if (carried.size > 0)
    project.transaction(() => carried.forEach((clutterBasis, id) => project.scenes.write([id], { clutterBasis })));
}

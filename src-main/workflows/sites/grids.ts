// Passes and their targets on one flat ground.
import { distance, GroundGrid } from '../../../src-preload/shared/ground-grid.ts';
import { cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import type { Spot } from '../../change/spots.ts';
import { centreOf } from '../../../src-preload/shared/boxes.ts';
import { gridAbout, locateByTies } from '../../imagery/geolocation/placement.ts';
import type { LonLat } from '../../imagery/raster.ts';
import type { PassTarget } from '../../store/passes.ts';
import type { Project } from '../../store/project.ts';
import type { SceneRow } from '../../store/scenes.ts';

export type Placed = Pick<SceneRow, 'id' | 'width' | 'height' | 'options' | 'placement'>;

export type TargetSpot = PassTarget & Spot;

export const placed = (project: Project, ids: number[]): Placed[] =>
  project.scenes.read(ids, ['width', 'height', 'options', 'placement']);

export function middleOf(scene: Placed): LonLat | undefined {
  const ties = scene.placement?.ties;
  return ties ? locateByTies(ties, scene)(scene.width / 2, scene.height / 2) : undefined;
}

export const isInMetres = ({ options, placement }: Placed): boolean =>
  Boolean(placement?.ties ?? options.geometry?.spacingM ?? placement?.spacingM);

/** A scene with no position lies by its pixels, from its top left corner. With no spacing, they stand in for metres. */
export function gridOf(scene: Placed, origin: LonLat | undefined): GroundGrid {
  const { width, height, options, placement } = scene;
  if (origin && placement?.ties) return gridAbout(origin, placement.ties, scene);
  const { x, y } = options.geometry?.spacingM ?? placement?.spacingM ?? { x: 1, y: 1 };
  const points = [0, -height * y].flatMap((north) => [0, width * x].map((east): Point => [east, north]));
  return new GroundGrid({ width, height, points });
}

/** The middle of the first of its passes that has a position. */
export function originOf(project: Project, siteId: number): LonLat | undefined {
  return project.sites
    .sceneIds(siteId)
    .values()
    .map((id) => middleOf(placed(project, [id])[0]))
    .find(Boolean);
}

export function spotsOf(targets: PassTarget[], grid: GroundGrid): TargetSpot[] {
  return targets.map((target) => {
    const [a, b, c] = (target.corners ?? cornersOf(target.box)).slice(0, 3).map((corner) => grid.toGround(corner));
    return { ...target, at: grid.toGround(centreOf(target.box)), lengthM: Math.max(distance(a, b), distance(b, c)) };
  });
}

export function gridInSite(project: Project, sceneId: number): GroundGrid & { inMetres: boolean } {
  const [{ siteId }, [scene]] = [project.scenes.get(sceneId), placed(project, [sceneId])];
  const grid = gridOf(scene, siteId === null ? middleOf(scene) : originOf(project, siteId));
  return Object.assign(grid, { inMetres: isInMetres(scene) });
}

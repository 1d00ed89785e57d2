// Scenes that show the same ground, and are in no site yet.
import { cross, groups, mean } from 'd3-array';
import type { SiteOffer } from '../../../src-preload/contract/sites.ts';
import { lonLatText } from '../../../src-preload/shared/target-list.ts';
import { distanceM } from '../../imagery/geolocation/bearings.ts';
import { minus, norm, surfacePointAt, type Vector } from '../../imagery/geolocation/earth.ts';
import type { LonLat } from '../../imagery/raster.ts';
import type { Project } from '../../store/project.ts';
import { gridOf, middleOf, placed, type Placed } from './grids.ts';

/** Of the smaller scene. Neighbouring tiles and frames overlap by less. */
const LEAST_OVERLAP = 0.3;
const SAMPLED_AT = [0.1, 0.3, 0.5, 0.7, 0.9];

interface Footprint {
  scene: Placed;
  middle: LonLat;
  point: Vector;
  radiusM: number;
}

function footprintsOf(project: Project, ids: number[]): Footprint[] {
  return placed(project, ids).flatMap((scene) => {
    const middle = middleOf(scene);
    if (!middle) return [];
    return { scene, middle, point: surfacePointAt(middle), radiusM: distanceM(middle, scene.placement!.ties![0])! };
  });
}

function overlaps(one: Footprint, other: Footprint): boolean {
  const reachM = one.radiusM + other.radiusM;
  if (Math.abs(one.point[2] - other.point[2]) > reachM || norm(minus(one.point, other.point)) > reachM) return false;
  const [small, large] = (one.radiusM < other.radiusM ? [one, other] : [other, one]).map(({ scene }) =>
    gridOf(scene, one.middle),
  );
  const isShared = (u: number, v: number): number =>
    Number(large.holds(large.toPixel(small.toGround([u * small.width, v * small.height]))));
  return mean(cross(SAMPLED_AT, SAMPLED_AT, isShared))! >= LEAST_OVERLAP;
}

/** A site is stood for by its latest pass, and a new one by its first scene. */
export function siteOffers(project: Project): SiteOffer[] {
  const free = footprintsOf(project, project.sites.outsideAny());
  if (free.length === 0) return [];
  const homes = project.sites.list().flatMap(({ id, name }) => {
    const latest = project.sites.passes(id).at(-1)?.id ?? project.sites.sceneIds(id)[0];
    return footprintsOf(project, [latest]).map((footprint) => ({ footprint, name, isNew: false }));
  });
  const homeOf = (footprint: Footprint): (typeof homes)[number] =>
    homes.find((home) => overlaps(home.footprint, footprint)) ??
    homes[homes.push({ footprint, name: lonLatText(footprint.middle), isNew: true }) - 1];
  return groups(free, homeOf)
    .map(([{ name, isNew }, members]) => ({ name, isNew, sceneIds: members.map(({ scene }) => scene.id) }))
    .filter(({ isNew, sceneIds }) => !isNew || sceneIds.length > 1);
}

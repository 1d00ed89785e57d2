import { oc } from '@orpc/contract';
import * as z from 'zod';
import { AREA_KINDS } from '../shared/areas.ts';
import { Point } from '../shared/terms.ts';
import { Outcome } from './targets.ts';

const Kind = z.enum(AREA_KINDS);

/** The scenes that an area holds for. Reviewed ground is always its scene's own. */
export const AreaScope = z.enum(['scene', 'site', 'project']);
export type AreaScope = z.infer<typeof AreaScope>;

export const AreaSummary = z.object({ id: z.int(), kind: Kind, name: z.string(), scope: AreaScope });
export type AreaSummary = z.infer<typeof AreaSummary>;

export const AreaList = z.object({
  areas: z.array(AreaSummary),
  /** The scene came with annotations, and so is fully reviewed without any area. */
  annotated: z.boolean(),
  isInSite: z.boolean(),
});
export type AreaList = z.infer<typeof AreaList>;

export const Placement = z.object({
  /** Of each area, what lies in the scene, in its pixels. Null for one on the Earth, if the scene has no positions. */
  outlines: z.array(z.array(z.array(z.array(Point))).nullable()),
  /** The share of the scene's pixels that is searched. */
  searchedShare: z.number(),
});
export type Placement = z.infer<typeof Placement>;

const MAX_DRAWN_CORNERS = 10_000;

const InScene = z.object({ sceneId: z.int() });
const NewArea = InScene.extend({ kind: Kind, scope: AreaScope });

/** Each change is one step of undo. */
export const areas = {
  /** Those that hold for a scene. */
  list: oc.input(InScene).output(AreaList),
  /** An area's shape never changes, so this need be asked only for other ids. */
  place: oc.input(InScene.extend({ ids: z.array(z.int()) })).output(Placement),
  /** An outline in the scene's pixels. With none, the area is the whole scene. */
  draw: oc.input(NewArea.extend({ outline: z.array(Point).min(3).max(MAX_DRAWN_CORNERS).optional() })).output(Outcome),
  /** All the polygons of a GeoJSON, KML or KMZ file, as one area. */
  import: oc.input(NewArea.extend({ path: z.string() })).output(Outcome),
  remove: oc.input(z.object({ ids: z.array(z.int()) })).output(Outcome),
  /** Takes back that a scene's annotations box all its targets. */
  doubtAnnotations: oc.input(InScene).output(Outcome),
};

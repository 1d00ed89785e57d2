import { oc } from '@orpc/contract';
import * as z from 'zod';
import { Box, DetectionSettings, Point, Registration, Rejection, SiteName, Time } from '../shared/terms.ts';
import { Outcome } from './targets.ts';

/**
 * `unclear`: one pass has no target there, but its pixels show something. `not-covered`: one pass has no data there, or
 * that ground was left out of its search. `not-searched`: one pass has not been searched at all.
 */
export const ChangeKind = z.enum([
  'arrived',
  'departed',
  'changed-class',
  'unclear',
  'unchanged',
  'not-covered',
  'not-searched',
]);
export type ChangeKind = z.infer<typeof ChangeKind>;

/** What became of one object. Its class, box and position are the later pass's, if it is in that. */
export const Change = z.object({
  change: ChangeKind,
  /** Its target in each pass. */
  fromId: z.int().nullable(),
  toId: z.int().nullable(),
  classId: z.int().nullable(),
  /** Only where it has changed class. */
  formerClassId: z.int().nullable(),
  box: Box,
  lon: z.number().nullable(),
  lat: z.number().nullable(),
});
export type Change = z.infer<typeof Change>;

export const ComparisonSummary = z.object({
  registration: Registration,
  tally: z.partialRecord(ChangeKind, z.int()),
  /** Both files were at hand. Otherwise it rests on the targets and the footprints alone. */
  withPixels: z.boolean(),
  /** Otherwise a spacing is not known, and the offset is in pixels. */
  inMetres: z.boolean(),
  /** Both passes have been. */
  searched: z.boolean(),
});
export type ComparisonSummary = z.infer<typeof ComparisonSummary>;

export const Comparison = ComparisonSummary.extend({ fromId: z.int(), toId: z.int(), changes: z.array(Change) });
export type Comparison = z.infer<typeof Comparison>;

/** Of the targets that are not dismissed. A class is the analyst's, or else the model's; null has neither. */
export const ClassCount = z.object({
  classId: z.int().nullable(),
  count: z.int(),
  /** Those that the live model has not seen. */
  unscored: z.int(),
});
export type ClassCount = z.infer<typeof ClassCount>;

export const Pass = z.object({
  id: z.int(),
  path: z.string(),
  time: z.string(),
  searched: z.boolean(),
  counts: z.array(ClassCount),
  /** How far its stated position lies from the site's, in metres east and north. */
  offset: Point,
  /** Against the pass before it. Null for the first, and until they have been compared. */
  sincePrevious: ComparisonSummary.nullable(),
});
export type Pass = z.infer<typeof Pass>;

export const SiteOverview = z.object({
  id: z.int(),
  name: z.string(),
  /** In order of time. */
  passes: z.array(Pass),
  /** Its scenes that have no time, and so no place in that order. */
  untimed: z.array(z.object({ id: z.int(), path: z.string() })),
});
export type SiteOverview = z.infer<typeof SiteOverview>;

/** Scenes that are in no site, and overlap each other or a site. */
export const SiteOffer = z.object({ sceneIds: z.array(z.int()), name: z.string(), isNew: z.boolean() });
export type SiteOffer = z.infer<typeof SiteOffer>;

const Id = z.object({ id: z.int() });
const SceneIds = z.object({ sceneIds: z.array(z.int()) });

export const sites = {
  list: oc.output(z.array(z.object({ id: z.int(), name: z.string() }))),
  offers: oc.output(z.array(SiteOffer)),
  overview: oc.input(Id).output(SiteOverview),
  /** Any two passes, the earlier first. */
  compare: oc
    .input(z.object({ fromId: z.int(), toId: z.int() }))
    .output(Comparison.extend({ confirmedIds: z.array(z.int()) })),
  /** A pass as its file places it, in metres east and north of its site's middle. */
  grid: oc
    .input(z.object({ sceneId: z.int() }))
    .output(z.object({ width: z.int(), height: z.int(), points: z.array(Point), inMetres: z.boolean() })),

  /** One step of undo. A new name makes a site. Null takes scenes out of theirs, or gives them their files' time again. */
  place: oc
    .input(SceneIds.extend({ site: SiteName.nullable().optional(), time: Time.nullable().optional() }))
    .output(Outcome),
  rename: oc.input(Id.extend({ name: SiteName })).output(Outcome),
};

/** Detection in many scenes, as one job. What it has not reached is kept, so it can be resumed after a restart. */
export const searches = {
  state: oc.input(SceneIds).output(z.object({ unsearched: z.array(z.int()), waiting: z.array(z.int()) })),
  /** Without settings, it goes on with those of these scenes that are waiting, and names what the model has not seen. */
  run: oc.input(SceneIds.extend({ settings: DetectionSettings.optional() })).output(z.array(Rejection)),
  /** Gives up the scenes that are waiting. */
  abandon: oc.input(SceneIds),
};

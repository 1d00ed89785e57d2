// From a cluster of hits to the objects in it.
import { mean, quantile, sort, sum } from 'd3-array';
import { sizeLimitsPx } from '../../../src-preload/shared/measure.ts';
import type { Box, Detection, DetectionSettings } from '../../../src-preload/shared/terms.ts';
import type { RasterInfo } from '../../imagery/raster.ts';
import { isOfSize, longerSideOf } from '../../../src-preload/shared/boxes.ts';
import { rounded } from '../describe.ts';
import { CELL_PX } from './cells.ts';
import { HIT_SPREADS, strictnessOf, type Hit } from './hits.ts';
import { cornersAround } from './corners.ts';
import { membersOf } from './crowds.ts';
import { boundsOf, linkedGroups } from './groups.ts';

/** Hits this many cells apart belong together: a vehicle is a handful of glints with dark metal between them. */
const LINK_CELLS = { least: 3, most: 16 };

/** An outline runs at this share of a blob's brightness, which leaves out its sidelobes, its wake and bright ground. */
const OUTLINE_SHARE = 0.4;

/** An object is as bright as this quantile of its cells, so that one glint does not speak for it. */
const BRIGHT_QUANTILE = 0.9;

/** In spreads of the clutter. */
const MIN_CONTRAST = 8;

/** Contrast times the square root of the count of cells: a small object has to be brighter than a large one. */
const MIN_EVIDENCE = 64;

/** The cells are smoothed, so even a single bright pixel lifts this many. */
const MIN_CELLS = 4;

/** Where the clutter has no spread at all, contrast is this much (60 dB). */
const MAX_CONTRAST = 1000;

/** Area over the square of the box's diagonal. Roads, breakwaters and sidelobes are thinner than this; no ship is. */
const MIN_COMPACTNESS = 0.06;

/** Roughness is `calm` on open ground or sea. A large ship raises it by itself, so it counts only up to `most`. */
const ROUGHNESS = { calm: 1.5, most: 3.75 };

/** What has at most `cells` of an object's cells, and lies within `gap` of its length or `gapPx`, is a part of it. */
const PART = { cells: 0.6, gap: 0.25, gapPx: 10 };

/** A blob this large and this compact may be a clearing or an islet that was too small to count as clutter. */
const FIELD = { minCells: 600, minCompactness: 0.22 };

/** The distance between the quartiles of a normal distribution, in deviations. */
const QUARTILES_APART = 1.35;

interface Candidate {
  box: Box;
  /** Its contrast, in dB. */
  strength: number;
  hits: Hit[];
}

/** The score is a half at the least contrast of the middle sensitivity, and nears 1 as the contrast grows. */
const scoreOf = (strength: number): number => rounded(Math.max(1 - MIN_CONTRAST / 2 / 10 ** (strength / 20), 0), 3);

/** Where only large objects are wanted, their glints may lie half the least size apart, as an aircraft's do. */
function linkOf(settings: DetectionSettings, { geometry }: RasterInfo): number {
  const { x, y } = sizeLimitsPx(settings, geometry.spacingM).least;
  return Math.min(Math.max(Math.round(Math.min(x, y) / 2 / CELL_PX), LINK_CELLS.least), LINK_CELLS.most);
}

/** Hits that are further apart than this many cells have no bearing on each other. */
export const clusterReachOf = (settings: DetectionSettings, scene: RasterInfo): number =>
  linkOf(settings, scene) + LINK_CELLS.least;

export function objectsIn(cluster: Hit[], scene: RasterInfo, settings: DetectionSettings): Detection[] {
  // Most clusters are a grain of speckle.
  if (cluster.length < MIN_CELLS) return [];
  const link = linkOf(settings, scene);
  const candidatesIn = (blob: Hit[]): Candidate[] =>
    linkedGroups(outlined(blob), link).flatMap((hits) => candidateOf(hits, scene, strictnessOf(settings)) ?? []);
  const objectsOf = (hits: Hit[]): Candidate[] =>
    withPartsJoined(
      linkedGroups(hits, link).flatMap((blob) => {
        const onField = linkedGroups(aboveField(blob), link).flatMap(candidatesIn);
        return onField.length > 0 ? onField : candidatesIn(blob);
      }),
    );
  // Where only large objects are wanted, several bodies may well be one of them.
  const members = link > LINK_CELLS.least ? [cluster] : membersOf(cluster);
  const limits = sizeLimitsPx(settings, scene.geometry.spacingM);
  return members
    .flatMap(objectsOf)
    .filter(({ box, strength }) => isOfSize(box, limits) && scoreOf(strength) >= (settings.minScore ?? 0))
    .map(({ box, strength, hits }) => ({
      box,
      score: scoreOf(strength),
      strength,
      corners: cornersAround(hits, scene.geometry),
    }));
}

function compactnessOf(hits: Hit[]): number {
  const [x0, y0, x1, y1] = boundsOf(hits);
  return hits.length / ((x1 - x0) ** 2 + (y1 - y0) ** 2);
}

/** The hits that stand out from the blob itself, taken as their clutter. */
function aboveField(blob: Hit[]): Hit[] {
  if (blob.length < FIELD.minCells || compactnessOf(blob) < FIELD.minCompactness) return [];
  const sorted = Float32Array.from(blob, ({ excess }) => excess).sort();
  const [low, level, high] = [0.25, 0.5, 0.75].map((rank) => sorted[Math.floor(rank * sorted.length)]);
  return blob
    .map((hit) => ({
      ...hit,
      excess: hit.excess - level,
      spread: Math.max(hit.spread, (high - low) / QUARTILES_APART),
    }))
    .filter(({ excess, spread }) => excess > HIT_SPREADS * spread);
}

function outlined(blob: Hit[]): Hit[] {
  // Weighting by power lets a target outvote any amount of faint ground that is linked to it.
  const brightness = sum(blob, ({ excess }) => excess ** 3) / sum(blob, ({ excess }) => excess ** 2);
  return blob.filter(({ excess }) => excess >= OUTLINE_SHARE * brightness);
}

function candidateOf(hits: Hit[], scene: RasterInfo, strictness: number): Candidate | undefined {
  if (compactnessOf(hits) < MIN_COMPACTNESS) return;
  const spread = mean(hits, (hit) => hit.spread)!;
  const contrast = Math.min(quantile(hits, BRIGHT_QUANTILE, (hit) => hit.excess)! / spread, MAX_CONTRAST);
  if (contrast < MIN_CONTRAST * strictness) return;

  // What the scene's edge cuts off is a target where all around is calm, and else most often a piece of land.
  const roughness = Math.min(mean(hits, (hit) => hit.roughness) ?? 0, ROUGHNESS.most);
  const box = boundsOf(hits).map((edge) => edge * CELL_PX) as Box;
  const gaps = [box[0], box[1], scene.width - box[2], scene.height - box[3]];
  const edgesTouched = gaps.filter((gap) => gap < CELL_PX).length;
  const doubt = Math.max(roughness / ROUGHNESS.calm, 1) ** (2 * edgesTouched);
  if ((contrast * Math.sqrt(hits.length)) / doubt < MIN_EVIDENCE * strictness) return;
  return { box, strength: rounded(20 * Math.log10(contrast)), hits };
}

/** A gun barrel, a mast or a tail may stand apart from the body. Two ships side by side are too alike to be joined. */
function withPartsJoined(candidates: Candidate[]): Candidate[] {
  const objects: Candidate[][] = [];
  for (const part of sort(candidates, ({ hits }) => -hits.length)) {
    const [x0, y0, x1, y1] = part.box;
    const object = objects.find(
      ([{ box, hits }]) =>
        part.hits.length <= PART.cells * hits.length &&
        Math.max(x0 - box[2], y0 - box[3], box[0] - x1, box[1] - y1) <=
          Math.max(PART.gap * longerSideOf(box), PART.gapPx),
    );
    if (object) object.push(part);
    else objects.push([part]);
  }
  return objects.map((parts) => {
    const hits = parts.flatMap((part) => part.hits);
    return { box: boundsOf(hits).map((edge) => edge * CELL_PX) as Box, strength: parts[0].strength, hits };
  });
}

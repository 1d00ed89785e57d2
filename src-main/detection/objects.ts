// From a blob of hits to the objects in it.
import { quantile, sum } from 'd3-array';
import type { Box, Detection, DetectionSettings } from '../../src-preload/terms.ts';
import type { RasterInfo } from '../imagery/raster.ts';
import { CELL_PX } from './cells.ts';
import { strictnessOf, type Hit } from './cfar.ts';
import { boundsOf, linkedGroups } from './groups.ts';

/** Hits this many cells apart belong together: a vehicle is a handful of glints with dark metal between them. */
export const LINK_CELLS = 3;

/** An outline runs at this share of a blob's brightness, which leaves out its sidelobes, its wake and bright ground. */
const OUTLINE_SHARE = 0.4;

/** An object is as bright as this quantile of its cells, so that one glint does not speak for it. */
const BRIGHT_QUANTILE = 0.9;

/** In spreads of the clutter. */
const MIN_CONTRAST = 8;

/** Contrast times the square root of the count of cells: a small object has to be brighter than a large one. */
const MIN_EVIDENCE = 64;

/** Where the clutter has no spread at all, contrast is this much (60 dB). */
const MAX_CONTRAST = 1000;

/** Area over the square of the box's diagonal. Roads, breakwaters and sidelobes are thinner than this; no ship is. */
const MIN_STOUTNESS = 0.06;

/** What the scene's edge cuts off is often a piece of something larger, so it needs this many times the evidence. */
const EDGE_PENALTY = 2;

export function objectsIn(blob: Hit[], scene: RasterInfo, settings: DetectionSettings): Detection[] {
  // Weighting by power lets a target outvote any amount of faint ground that is linked to it.
  const brightness = sum(blob, ({ excess }) => excess ** 3) / sum(blob, ({ excess }) => excess ** 2);
  const outlined = blob.filter(({ excess }) => excess >= OUTLINE_SHARE * brightness);
  return linkedGroups(outlined, LINK_CELLS).flatMap((hits) => objectOf(hits, scene, settings) ?? []);
}

function objectOf(hits: Hit[], scene: RasterInfo, settings: DetectionSettings): Detection | undefined {
  const box = boundsOf(hits).map((edge) => edge * CELL_PX) as Box;
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  const sizePx = Math.max(width, height);
  if (sizePx < settings.minSizePx || sizePx > settings.maxSizePx) return;
  if (hits.length * CELL_PX ** 2 < MIN_STOUTNESS * (width ** 2 + height ** 2)) return;

  // What crosses the scene, or cuts off a corner of it, is land.
  const edgesTouched = [box[0], box[1], scene.width - box[2], scene.height - box[3]].filter(
    (gap) => gap < CELL_PX,
  ).length;
  if (edgesTouched > 1) return;

  const spread = sum(hits, (hit) => hit.spread) / hits.length;
  const contrast = Math.min((quantile(hits, BRIGHT_QUANTILE, (hit) => hit.excess) ?? 0) / spread, MAX_CONTRAST);
  const evidence = (contrast * Math.sqrt(hits.length)) / (edgesTouched > 0 ? EDGE_PENALTY : 1);
  const strictness = strictnessOf(settings);
  if (contrast < MIN_CONTRAST * strictness || evidence < MIN_EVIDENCE * strictness) return;
  return { box, strength: Math.round(200 * Math.log10(contrast)) / 10 };
}

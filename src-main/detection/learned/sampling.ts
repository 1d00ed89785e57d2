// The network sees every scene at the size that suits the targets which it learned from.
import { mean, quantile } from 'd3-array';
import { onGround } from '../../../src-preload/shared/measure.ts';
import type { Box, Geometry } from '../../../src-preload/shared/terms.ts';
import { longerSideOf } from '../../../src-preload/shared/boxes.ts';
import type { Sampling } from './detector.ts';

/** The longer side of a usual target's box. Larger ones cost time and hide their surroundings; smaller ones lose detail. */
const USUAL_SIDE_PX = { least: 16, most: 29 };

/** All but the very largest targets must fit a training crop. */
const LARGEST = { rank: 0.98, sidePx: 130 };

/** Enlarging shows nothing new, and its cost is squared. */
const MAX_ZOOM = { chosen: 2, forSpacing: 3 };

/** The network's pixels to one of the scene's, along each axis. */
export interface Zoom {
  x: number;
  y: number;
}

function groundSpacingOf(geometry: Geometry): Zoom | undefined {
  if (!geometry.spacingM) return undefined;
  const metresOf = onGround(geometry, geometry.spacingM);
  return { x: Math.hypot(...metresOf(1, 0)), y: Math.hypot(...metresOf(0, 1)) };
}

const geometricMean = (values: number[]): number => Math.exp(mean(values, (value) => Math.log(value))!);

function zoomSuiting(sides: number[]): number {
  const usual = geometricMean(sides);
  const zoom = Math.min(Math.max(usual, USUAL_SIDE_PX.least), USUAL_SIDE_PX.most) / usual;
  const toFit = Math.max(LARGEST.sidePx / quantile(sides, LARGEST.rank)!, zoom / 2);
  return Math.min(zoom, toFit, MAX_ZOOM.chosen);
}

/** For scenes that have at least one box between them. */
export function samplingFor(scenes: { geometry: Geometry; boxes: Box[] }[]): Sampling {
  const targets = scenes.flatMap(({ geometry, boxes }) => {
    const spacing = groundSpacingOf(geometry);
    return boxes.map((box) => ({ box, spacing }));
  });
  const measured = targets.flatMap(({ box: [x0, y0, x1, y1], spacing }) =>
    spacing
      ? { sideM: Math.max((x1 - x0) * spacing.x, (y1 - y0) * spacing.y), pixelM: Math.min(spacing.x, spacing.y) }
      : [],
  );
  const inPixels = measured.length < targets.length ? targets.filter(({ spacing }) => !spacing) : targets;
  const zoom = zoomSuiting(inPixels.map(({ box }) => longerSideOf(box)));
  if (measured.length === 0) return { zoom };
  const usualM = geometricMean(measured.map(({ pixelM }) => pixelM));
  return { zoom, spacingM: usualM / zoomSuiting(measured.map(({ sideM }) => sideM / usualM)) };
}

export function zoomFor({ zoom, spacingM }: Sampling, geometry: Geometry): Zoom {
  const ground = groundSpacingOf(geometry);
  if (!ground) return { x: zoom, y: zoom };
  // Pixels become square on the ground, even for a detector that knows no metres.
  const wantedM = spacingM ?? Math.sqrt(ground.x * ground.y) / zoom;
  const along = (metres: number): number => Math.min(metres / wantedM, MAX_ZOOM.forSpacing);
  return { x: along(ground.x), y: along(ground.y) };
}

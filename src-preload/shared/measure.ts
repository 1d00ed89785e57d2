// Pixels in metres.
import { ASSUMED_GEOMETRY } from './constants.ts';
import { angleOf, radians } from './geometry.ts';
import type { DetectionSettings, Geometry } from './terms.ts';

type Spacing = NonNullable<Geometry['spacingM']>;

/**
 * What a step of so many columns and rows is on flat ground, in metres. A slant image shortens range by the cosine of
 * the depression, and is taken as it is where that is not known.
 */
export function onGround(geometry: Geometry, spacingM: Spacing): (right: number, down: number) => [number, number] {
  const { depressionDeg = 0, plane, rangeDirection = ASSUMED_GEOMETRY.rangeDirection } = geometry;
  const angle = radians(angleOf(rangeDirection));
  const [rangeX, rangeY] = [Math.sin(angle) * spacingM.x, -Math.cos(angle) * spacingM.y];
  const stretch = plane === 'ground' ? 0 : (1 / Math.cos(radians(depressionDeg)) - 1) / (rangeX ** 2 + rangeY ** 2);
  return (right, down) => {
    const [x, y] = [right * spacingM.x, down * spacingM.y];
    const more = stretch * (x * rangeX + y * rangeY);
    return [x + more * rangeX, y + more * rangeY];
  };
}

/** From a motorcycle to the longest ships. Coarse pixels need the limits in pixels all the same. */
export const DEFAULT_SIZES = { least: { px: 6, m: 1.2 }, most: { px: 512, m: 400 } };

/** The limits on a detection's longer side, in columns and in rows. One in metres counts only where there is a spacing. */
export function sizeLimitsPx(settings: DetectionSettings, spacingM?: Spacing): Record<'least' | 'most', Spacing> {
  const limit = (usual: { px: number; m: number }, px?: number, m?: number): Spacing => {
    const along = (spacing?: number): number => {
      if (spacing === undefined) return px ?? usual.px;
      return m === undefined ? (px ?? Math.max(usual.px, Math.round(usual.m / spacing))) : m / spacing;
    };
    return { x: along(spacingM?.x), y: along(spacingM?.y) };
  };
  return {
    least: limit(DEFAULT_SIZES.least, settings.minSizePx, settings.minSizeM),
    most: limit(DEFAULT_SIZES.most, settings.maxSizePx, settings.maxSizeM),
  };
}

import { ASSUMED_GEOMETRY } from './constants.ts';
import { onGround } from './measure.ts';
import type { Geometry } from './terms.ts';

const threeFigures = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

const inMetres = (metres: number): string =>
  metres < 1000 ? `${threeFigures.format(metres)} m` : `${threeFigures.format(metres / 1000)} km`;

/** The length of a line: between its ends' positions where the scene has them, and else by the spacing. */
export function distanceText(acrossPx: number, downPx: number, geometry: Geometry, betweenPositionsM?: number): string {
  const { spacingM, depressionDeg, plane } = geometry;
  const pixels = `${Math.hypot(acrossPx, downPx).toFixed(1)} px`;
  const isFlattened = spacingM && (plane === 'ground' || depressionDeg !== undefined);
  const groundM = betweenPositionsM ?? (isFlattened && Math.hypot(...onGround(geometry, spacingM)(acrossPx, downPx)));
  const lengths = [
    spacingM &&
      plane !== 'ground' &&
      `${inMetres(Math.hypot(acrossPx * spacingM.x, downPx * spacingM.y))} ${plane ?? `${ASSUMED_GEOMETRY.plane} (assumed)`}`,
    typeof groundM === 'number' && `${inMetres(groundM)} ${plane === 'ground' ? 'ground' : 'on flat ground'}`,
  ].filter(Boolean);
  return lengths.length > 0 ? [...lengths, pixels].join(' · ') : `${pixels} (spacing unknown)`;
}

/** The longest round length that fits in `maxPx` across the screen, at `resolution` scene pixels to each. */
export function scaleBarOf(
  resolution: number,
  maxPx: number,
  { spacingM, plane }: Geometry,
): { px: number; text: string } {
  const unitsPerPx = resolution * (spacingM?.x ?? 1);
  const decade = 10 ** Math.floor(Math.log10(maxPx * unitsPerPx));
  const length = decade * ([5, 2].find((times) => times * decade <= maxPx * unitsPerPx) ?? 1);
  const px = length / unitsPerPx;
  if (!spacingM) return { px, text: `${threeFigures.format(length)} px` };
  const isSquare = Math.abs(spacingM.x / spacingM.y - 1) < 0.02;
  return { px, text: `${inMetres(length)} ${plane ?? ASSUMED_GEOMETRY.plane}${isSquare ? '' : ', across only'}` };
}

import { ASSUMED_GEOMETRY } from '../../src-preload/shared/constants.ts';
import type { Geometry } from '../../src-preload/shared/terms.ts';

const threeFigures = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

const inMetres = (metres: number): string =>
  metres < 1000 ? `${threeFigures.format(metres)} m` : `${threeFigures.format(metres / 1000)} km`;

/** The length of a line, and the plane that it is measured in. A slant length comes with its length on flat ground. */
export function distanceText(acrossPx: number, downPx: number, geometry: Geometry): string {
  const { spacingM, depressionDeg, plane, rangeDirection = ASSUMED_GEOMETRY.rangeDirection } = geometry;
  const pixels = `${Math.hypot(acrossPx, downPx).toFixed(1)} px`;
  if (!spacingM) return `${pixels} (spacing unknown)`;
  const [across, down] = [acrossPx * spacingM.x, downPx * spacingM.y];
  const inImage = `${inMetres(Math.hypot(across, down))} ${plane ?? `${ASSUMED_GEOMETRY.plane} (assumed)`}`;
  if (plane === 'ground' || depressionDeg === undefined) return `${inImage} · ${pixels}`;
  const [range, crossRange] = rangeDirection === 'up' || rangeDirection === 'down' ? [down, across] : [across, down];
  const ground = Math.hypot(range / Math.cos((depressionDeg * Math.PI) / 180), crossRange);
  return `${inImage} · ${inMetres(ground)} on flat ground · ${pixels}`;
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

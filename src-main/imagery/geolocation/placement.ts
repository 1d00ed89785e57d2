// Where a scene lies, in a form that a project can keep, so that its targets have positions when its file is away.
import { cross as pairsOf, range } from 'd3-array';
import { GroundGrid, interpolated } from '../../../src-preload/shared/ground-grid.ts';
import type { Geometry, Point } from '../../../src-preload/shared/terms.ts';
import type { Size } from '../pixels.ts';
import type { LonLat, Raster } from '../raster.ts';
import { distanceM } from './bearings.ts';
import { cross, dot, geodeticOf, groundSpacingM, isOnEarth, minus, surfacePointAt, upAt } from './earth.ts';
import type { Locate, Vector } from './earth.ts';

/** A square grid of positions from corner to corner, row by row. A scene that is not on the Earth has none. */
export interface Placement {
  ties: LonLat[] | null;
  spacingM?: Geometry['spacingM'];
}

const TOLERANCE_PX = 0.1;
const MAX_CELLS_A_SIDE = 64;

/** Positions are blended in the Earth's own frame, which has no date line and no poles. */
export function locateByTies(ties: LonLat[], size: Size): Locate {
  const points = ties.map(surfacePointAt);
  return (x, y) => {
    const { lon, lat } = geodeticOf(interpolated(points, size, [x, y]) as Vector);
    return { lon, lat };
  };
}

function tiesOf(locate: Locate, { width, height }: Size): LonLat[] | null {
  const spacingM = groundSpacingM(locate, width / 2, height / 2);
  if (!spacingM) return null;
  const toleranceM = TOLERANCE_PX * Math.min(spacingM.x, spacingM.y);
  const gridOf = (cells: number): Point[] =>
    pairsOf(range(cells + 1), range(cells + 1), (row, column) => [(column * width) / cells, (row * height) / cells]);
  for (let cells = 1; ; cells *= 2) {
    const ties = gridOf(cells).map((point) => locate(...point));
    if (!ties.every(isOnEarth)) return null;
    const blended = locateByTies(ties, { width, height });
    const fits = (point: Point): boolean => (distanceM(blended(...point), locate(...point)) ?? 0) <= toleranceM;
    if (cells === MAX_CELLS_A_SIDE || gridOf(2 * cells).every(fits)) return ties;
  }
}

/** What a project keeps of when and where a scene was taken. */
export function timeAndPlaceOf({ info, locate }: Raster): { fileTime: string | null; placement: Placement } {
  const placement = { ties: locate ? tiesOf(locate, info) : null, spacingM: info.geometry.spacingM };
  return { fileTime: info.time ?? null, placement };
}

/** A scene in metres east and north of a position, on the plane that touches the Earth there. */
export function gridAbout(origin: LonLat, ties: LonLat[], size: Size): GroundGrid {
  const [middle, east] = [surfacePointAt(origin), upAt({ lon: origin.lon + 90, lat: 0 })];
  const axes = [east, cross(upAt(origin), east)];
  const points = ties.map((tie) => axes.map((axis) => dot(minus(surfacePointAt(tie), middle), axis)) as Point);
  return new GroundGrid({ width: size.width, height: size.height, points });
}

// What the analyst has said of a scene, cut into the patches that training draws its crops from.
import { mean, sort } from 'd3-array';
import { boxAround, cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import type { Box, Corners, Point } from '../../../src-preload/shared/terms.ts';
import { covers, touches } from '../../imagery/areas/mask.ts';
import type { Size } from '../../imagery/pixels.ts';
import type { Raster } from '../../imagery/raster.ts';
import { boxArea, centreOf, grown, holds, intersectionOf, overlapOf } from '../../../src-preload/shared/boxes.ts';
import { axesOf, ellipseOf, rectangleOf } from '../ellipse.ts';
import type { SceneTruth } from '../truth.ts';
import { MASK_PX, type Outline, type Patch } from './detector.ts';
import { LATTICE_PX } from './layers.ts';
import type { Zoom } from './sampling.ts';
import { coreInWindow, tilesOver, type Tile } from './tiles.ts';
import { readView, zoomedSize, type View } from './view.ts';

const PATCH = { width: 512, height: 512 };

/** Room for a crop about a target at the edge of the core. */
const CONTEXT_PX = 3 * LATTICE_PX;

/** A target of which less is in view is neither a target nor ground. */
export const MIN_VISIBLE = 0.6;

/** Corners were given if the box is the one about them. A detector's own are looser. */
const ORIENTED_OVERLAP = 0.9;

/** No target is taken for thinner than this share of its length. */
const MIN_ASPECT = 0.1;

export interface PlannedPatch extends Tile {
  /** It holds a target or a dismissal, and not only empty ground. */
  isMarked: boolean;
}

const boxWith = (place: (point: Point) => Point, [x0, y0, x1, y1]: Box): Box => [
  ...place([x0, y0]),
  ...place([x1, y1]),
];

/** The tiles of a scene of which anything is known. */
export function planPatches(size: Size, zoom: Zoom, truth: SceneTruth): PlannedPatch[] {
  const zoomed = ([x, y]: Point): Point => [x * zoom.x, y * zoom.y];
  const keyOf = ([x, y]: Point): string => `${Math.floor(x / PATCH.width)} ${Math.floor(y / PATCH.height)}`;
  const boxes = [...truth.targets.map(({ box }) => box), ...truth.dismissed];
  const marked = new Set(boxes.map((box) => keyOf(zoomed(centreOf(box)))));
  const inScene = ([x, y]: Point): Point => [x / zoom.x, y / zoom.y];
  return tilesOver(zoomedSize(size, zoom), PATCH, CONTEXT_PX).flatMap((tile) => {
    const isMarked = marked.has(keyOf(centreOf(tile.core)));
    return isMarked || touches(truth.reviewed, boxWith(inScene, tile.core)) ? { ...tile, isMarked } : [];
  });
}

/** The rectangle that fills an upright box and lies as the bright half of its pixels does. */
function estimatedCorners({ width, height, codes }: View, box: Box): Corners {
  const [x0, y0, x1, y1] = intersectionOf(box.map(Math.round) as Box, [0, 0, width, height]);
  const pixels: { place: Point; code: number }[] = [];
  for (let y = y0; y < y1; y++)
    for (let x = x0; x < x1; x++) pixels.push({ place: [x, y], code: codes[y * width + x] });
  const brightest = sort(pixels, ({ code }) => -code).slice(0, Math.ceil(pixels.length / 10));
  const threshold = (2 * mean(pixels, ({ code }) => code)! + mean(brightest, ({ code }) => code)!) / 3;
  const bright = pixels.flatMap(({ place, code }) => (code > threshold ? [place] : []));
  if (bright.length < 3) return cornersOf(box);

  const { major, minor, angleRad } = axesOf(ellipseOf(bright));
  const aspect = Math.max(minor / major, MIN_ASPECT);
  const [cos, sin] = [Math.abs(Math.cos(angleRad)), Math.abs(Math.sin(angleRad))];
  const [wide, high] = [cos + aspect * sin, sin + aspect * cos];
  const half = (wide * (box[2] - box[0]) + high * (box[3] - box[1])) / (wide ** 2 + high ** 2) / 2;
  return rectangleOf(centreOf(box), { major: half, minor: aspect * half, angleRad });
}

function paint(known: Uint8Array, { width, height }: Size, box: Box, value: 0 | 1): void {
  const cells = intersectionOf(box, [0, 0, width, height]).map((edge) => Math.round(edge / MASK_PX));
  if (cells[2] <= cells[0]) return;
  for (let row = cells[1], columns = width / MASK_PX; row < cells[3]; row++)
    known.fill(value, row * columns + cells[0], row * columns + cells[2]);
}

/** Whether anything is known of a place in a patch. Outside it there is nothing, which is known too. */
export function isKnown({ width, height, known }: Patch, [x, y]: Point): boolean {
  if (x < 0 || y < 0 || x >= width || y >= height) return true;
  return known[Math.floor(y / MASK_PX) * (width / MASK_PX) + Math.floor(x / MASK_PX)] === 1;
}

/** The same patch with only those targets that are enough in view. */
function withTargetsInView(patch: Patch): Patch {
  const whole: Box = [0, 0, patch.width, patch.height];
  const targets = patch.targets.flatMap((target) => {
    const box = intersectionOf(target.box, whole);
    if (boxArea(box) > MIN_VISIBLE * boxArea(target.box)) return { ...target, box };
    paint(patch.known, patch, box, 0);
    return [];
  });
  return { ...patch, targets, dismissed: patch.dismissed.filter((box) => holds(whole, centreOf(box))) };
}

export async function cutPatch(
  raster: Raster,
  zoom: Zoom,
  tile: Tile,
  scene: string,
  truth: SceneTruth,
): Promise<Patch> {
  const view = await readView(raster, zoom, tile.window);
  const [left, top] = tile.window;
  const place = ([x, y]: Point): Point => [x * zoom.x - left, y * zoom.y - top];
  const isNear = (box: Box): boolean => overlapOf(box, [0, 0, view.width, view.height]) > 0;
  const targets = truth.targets.flatMap((target): Outline[] => {
    const [box, corners] = [boxWith(place, target.box), target.corners?.map(place) as Corners | undefined];
    if (!isNear(box)) return [];
    const isOriented = corners !== undefined && overlapOf(boxAround(corners), box) >= ORIENTED_OVERLAP;
    return [{ box, corners: corners ?? estimatedCorners(view, box), isOriented }];
  });
  const dismissed = truth.dismissed.map((box) => boxWith(place, box));

  const columns = view.width / MASK_PX;
  const known = Uint8Array.from({ length: view.codes.length / MASK_PX ** 2 }, (_, cell) => {
    const [x, y] = [cell % columns, Math.floor(cell / columns)].map((index) => (index + 0.5) * MASK_PX);
    return Number(covers(truth.reviewed, [(left + x) / zoom.x, (top + y) / zoom.y]));
  });
  for (const box of [...targets.map((target) => target.box), ...dismissed]) paint(known, view, grown(box, MASK_PX), 1);
  for (const box of truth.undecided) paint(known, view, boxWith(place, box), 0);
  return withTargetsInView({ scene, ...view, known, core: coreInWindow(tile), targets, dismissed });
}

/** A square of a patch, about a place or as near to it as the patch allows. `sidePx` is on the lattice. */
export function pieceOf(patch: Patch, about: Point, sidePx: number): Patch {
  const [width, height] = [patch.width, patch.height].map((side) => Math.min(side, sidePx));
  const [left, top] = [patch.width - width, patch.height - height].map((most, axis) =>
    Math.min(Math.max(Math.round((about[axis] - sidePx / 2) / MASK_PX) * MASK_PX, 0), most),
  );
  const cut = (values: Uint8Array, cellPx: number): Uint8Array =>
    Uint8Array.from({ length: (width * height) / cellPx ** 2 }, (_, cell) => {
      const [x, y] = [left / cellPx + (cell % (width / cellPx)), top / cellPx + Math.floor(cell / (width / cellPx))];
      return values[y * (patch.width / cellPx) + x];
    });
  const place = ([x, y]: Point): Point => [x - left, y - top];
  return withTargetsInView({
    ...{ scene: patch.scene, width, height, codes: cut(patch.codes, 1), known: cut(patch.known, MASK_PX) },
    core: [0, 0, width, height],
    targets: patch.targets.map(({ box, corners, isOriented }) => ({
      box: boxWith(place, box),
      corners: corners.map(place) as Corners,
      isOriented,
    })),
    dismissed: patch.dismissed.map((box) => boxWith(place, box)),
  });
}

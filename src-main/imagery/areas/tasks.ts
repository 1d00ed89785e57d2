// The worker tasks for areas, whose shapes come and go as bytes.
import { existsSync } from 'node:fs';
import type { AreaKind, Polygon } from '../../../src-preload/shared/areas.ts';
import { cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { withRaster, type RasterSource } from '../held-open.ts';
import { readAreaFile } from './area-file.ts';
import { difference, maskOf, wholeMask, type Mask } from './mask.ts';
import { coarsened, placed, shapeOf } from './placement.ts';
import { packed, unpacked } from './shape.ts';

export interface PackedArea {
  kind: AreaKind;
  shape: Uint8Array;
}

interface AreasInScene {
  scene: RasterSource;
  areas: PackedArea[];
}

export async function readAreas(path: string): Promise<{ shape: Uint8Array; polygons: number; others: number }> {
  if (!existsSync(path)) throw new UserError(`There is no file at ${path}.`);
  try {
    const { polygons, others } = await readAreaFile(path);
    return { shape: packed({ isOnEarth: true, polygons }), polygons: polygons.length, others };
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${path}: ${error.message}.`) : error;
  }
}

/** With no outline, the whole scene. */
export function shapeInScene(input: {
  scene: RasterSource;
  outline?: Point[];
  inPixels: boolean;
}): Promise<{ shape: Uint8Array; isOnEarth: boolean }> {
  return withRaster(input.scene, ({ info, locate }) => {
    const outline = input.outline ?? cornersOf([0, 0, info.width, info.height]);
    const shape = shapeOf(outline, info, input.inPixels ? undefined : locate);
    return { shape: packed(shape), isOnEarth: shape.isOnEarth };
  });
}

/** An area that cannot be placed in the scene has a null outline, and no effect on what is searched. */
function place({ scene, areas }: AreasInScene): Promise<{ outlines: (Polygon[] | null)[]; searched: Mask }> {
  return withRaster(scene, ({ info, locate }) => {
    const outlines = areas.map(({ shape }) => placed(unpacked(shape), info, locate));
    const ofKind = (kind: AreaKind): Polygon[][] =>
      outlines.flatMap((outline, i) => (outline && areas[i].kind === kind ? [outline] : []));
    const wanted = ofKind('search').length > 0 ? maskOf(ofKind('search').flat(), info) : wholeMask(info);
    return { outlines, searched: difference(wanted, maskOf(ofKind('leave-out').flat(), info)) };
  });
}

export async function placeAreas(input: AreasInScene): ReturnType<typeof place> {
  const { outlines, searched } = await place(input);
  return { outlines: outlines.map((polygons) => polygons && coarsened(polygons)), searched };
}

export async function maskAreas(input: AreasInScene): Promise<{ searched: Mask; unplaced: number }> {
  const { outlines, searched } = await place(input);
  return { searched, unplaced: outlines.filter((outline) => outline === null).length };
}

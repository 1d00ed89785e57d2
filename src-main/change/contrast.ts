// What a pass's pixels show where another pass has an object, since a detector's silence does not prove that it left.
import { mean, quickselect } from 'd3-array';
import { distance, plus, type GroundGrid } from '../../src-preload/shared/ground-grid.ts';
import { boxAround, cornersOf } from '../../src-preload/shared/oriented-box.ts';
import type { Raster } from '../imagery/raster.ts';
import { forEachPixel } from './sample.ts';
import type { Spot } from './spots.ts';

/** As shares of the object's length: a disc that stays clear of its neighbours, and the ground about it. */
const RADIUS = { object: 0.3, ground: 1.5 };
const SAMPLES_A_RADIUS = 8;

/** Speckle alone gives about 2 dB, and a vehicle may be 10 dB fainter from another side. */
const STILL_THERE = { leastDb: 4.5, shareOfOwn: 0.3 };

/** The mean power at a place over the median about it, in dB. Null where the scene has no data there. */
export async function contrastAt(
  raster: Raster,
  grid: GroundGrid,
  { at, lengthM }: Pick<Spot, 'at' | 'lengthM'>,
): Promise<number | null> {
  const radiusM = Math.max(RADIUS.object * lengthM, 1.5 * grid.pixelM);
  const reachM = (radiusM * RADIUS.ground) / RADIUS.object;
  const square = cornersOf([...plus(at, [reachM, reachM], -1), ...plus(at, [reachM, reachM])]);
  const [inside, around]: number[][] = [[], []];
  let blanks = 0;
  const box = boxAround(square.map((point) => grid.toPixel(point)));
  await forEachPixel(raster, grid, box, radiusM / SAMPLES_A_RADIUS, (east, north, amplitude) => {
    const isInside = distance([east, north], at) <= radiusM;
    // Many products fill their margins with zeros, and do not say so.
    if (amplitude > 0) (isInside ? inside : around).push(amplitude ** 2);
    else if (isInside) blanks++;
  });
  // In a picture of few levels, dark water is mostly zeros too, but never wholly.
  if (inside.length <= blanks / 20 || around.length === 0) return null;
  // This median takes a fifth of the time of d3's own, and a site may need thousands.
  const middle = around.length >> 1;
  quickselect(around, middle, 0, around.length - 1, (one, other) => Number(one) - Number(other));
  return 10 * Math.log10(mean(inside)! / around[middle]);
}

export const isStillThere = (ownDb: number | null, otherDb: number): boolean =>
  otherDb >= Math.max(STILL_THERE.leastDb, STILL_THERE.shareOfOwn * (ownDb ?? 0));

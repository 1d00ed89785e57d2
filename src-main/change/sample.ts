import { plus, type GroundGrid } from '../../src-preload/shared/ground-grid.ts';
import type { Box, Point } from '../../src-preload/shared/terms.ts';
import { amplitudeOf } from '../imagery/pixels.ts';
import type { Raster } from '../imagery/raster.ts';

/** Visits the pixels of a box that lie in the scene, about `spacingM` apart, each with its place on the ground. */
export async function forEachPixel(
  raster: Raster,
  grid: GroundGrid,
  box: Box,
  spacingM: number,
  visit: (east: number, north: number, amplitude: number) => void,
): Promise<void> {
  const [x, y] = [Math.max(Math.floor(box[0]), 0), Math.max(Math.floor(box[1]), 0)];
  const [width, height] = [Math.min(Math.ceil(box[2]), grid.width) - x, Math.min(Math.ceil(box[3]), grid.height) - y];
  if (width <= 0 || height <= 0) return;
  const middle: Point = [x + width / 2, y + height / 2];
  const [across, down] = grid.stepsAt(middle);
  const step = Math.max(Math.floor(spacingM / Math.max(Math.hypot(...across), Math.hypot(...down))), 1);
  const pixels = await raster.read({ x, y, width, height }, step);
  const amplitudes = amplitudeOf(pixels, raster.info.geometry.scale);
  const first = plus(plus(grid.toGround(middle), across, 0.5 - width / 2), down, 0.5 - height / 2);
  for (let row = 0, i = 0; row < pixels.height; row++) {
    const [east, north] = plus(first, down, row * step);
    for (let column = 0; column < pixels.width; column++)
      visit(east + column * step * across[0], north + column * step * across[1], amplitudes[i++]);
  }
}

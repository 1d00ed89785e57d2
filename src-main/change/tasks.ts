// The worker tasks that read two passes' pixels to compare them.
import { GroundGrid, type GridPoints } from '../../src-preload/shared/ground-grid.ts';
import { withRaster, type RasterSource } from '../imagery/held-open.ts';
import { contrastAt } from './contrast.ts';
import { correlateGround, groundPatch, type PatchRequest } from './ground.ts';
import type { Spot } from './spots.ts';

interface Pass {
  source: RasterSource;
  grid: GridPoints;
}

export async function matchGround(passes: (Pass & { patches: PatchRequest[] })[]): Promise<Float32Array | undefined> {
  const drawn: Float32Array[][] = [[], []];
  for (const [index, { source, grid, patches }] of passes.entries()) {
    await withRaster(source, async (raster) => {
      for (const request of patches) drawn[index].push(await groundPatch(raster, new GroundGrid(grid), request));
    });
  }
  return correlateGround(drawn[0].map((before, index) => [before, drawn[1][index]]));
}

export function readContrasts({
  source,
  grid,
  places,
}: Pass & { places: Pick<Spot, 'at' | 'lengthM'>[] }): Promise<(number | null)[]> {
  return withRaster(source, async (raster) => {
    const [contrasts, ground] = [new Array<number | null>(places.length), new GroundGrid(grid)];
    // From the top down, each strip or tile is decoded once.
    const rows = places.map(({ at }) => ground.toPixel(at)[1]);
    for (const index of [...rows.keys()].sort((one, other) => rows[one] - rows[other]))
      contrasts[index] = await contrastAt(raster, ground, places[index]);
    return contrasts;
  });
}

// A scene is searched tile by tile, with the same result for any size of tile: every tile is read with a halo, on one
// lattice, and a cluster that comes near a seam is held over until the tiles around it are done.
import { pairs, range } from 'd3-array';
import type { Detection, DetectionSettings } from '../../../src-preload/shared/terms.ts';
import type { Raster, RasterInfo, Region } from '../../imagery/raster.ts';
import { described } from '../describe.ts';
import { CELL_PX } from './cells.ts';
import { findHits, HALO_PX, type Hit } from './hits.ts';
import { boundsOf, linkedGroups } from './groups.ts';
import { clusterReachOf, objectsIn } from './objects.ts';

/** Large enough that the halo adds only a quarter, and small enough to keep a thread's memory near 100 MB. */
const SQUARE_TILE = { width: 2048, height: 2048 };

/** A strip is decoded whole however little of it is read, so a scene in strips is searched in wide tiles. */
const WIDE_TILE = { width: 16384, height: 512 };

export interface Findings {
  detections: Detection[];
  /** The hits of clusters that may go on in a tile that has not been seen yet. */
  heldOver: Hit[];
}

/** The tiles that cover a scene, row by row. The sides of `size` are multiples of the halo. */
export function tilesOf(
  { width, height, block }: RasterInfo,
  size = block.height < HALO_PX ? WIDE_TILE : SQUARE_TILE,
): Region[] {
  // Seams are set one halo in, so that reads start where the file's own tiles do.
  const spans = (extent: number, step: number): [number, number][] =>
    pairs([0, ...range(step + HALO_PX, extent, step), extent]);
  return spans(height, size.height).flatMap(([y, bottom]) =>
    spans(width, size.width).map(([x, right]) => ({ x, y, width: right - x, height: bottom - y })),
  );
}

export async function searchTile(
  raster: Raster,
  tile: Region,
  settings: DetectionSettings,
  minSpread: number,
): Promise<Findings> {
  return settle(raster, await findHits(raster, tile, settings, minSpread), tile, settings);
}

/** Finishes the clusters that were held over, now that every tile down to `bottomPx` has been searched. */
export function joinSeams(raster: Raster, heldOver: Hit[], bottomPx: number, settings: DetectionSettings): Findings {
  const hits = heldOver.toSorted((a, b) => a.y - b.y || a.x - b.x);
  return settle(raster, hits, { x: 0, y: 0, width: raster.info.width, height: bottomPx }, settings);
}

function settle(raster: Raster, hits: Hit[], seen: Region, settings: DetectionSettings): Findings {
  const { info } = raster;
  const [right, bottom] = [seen.x + seen.width, seen.y + seen.height];
  const reach = clusterReachOf(settings, info);
  const reachPx = reach * CELL_PX;
  const nearSeam = (cluster: Hit[]): boolean => {
    const [x0, y0, x1, y1] = boundsOf(cluster).map((edge) => edge * CELL_PX);
    return (
      (seen.x > 0 && x0 - seen.x < reachPx) ||
      (seen.y > 0 && y0 - seen.y < reachPx) ||
      (right < info.width && right - x1 < reachPx) ||
      (bottom < info.height && bottom - y1 < reachPx)
    );
  };
  const { whole = [], open = [] } = Object.groupBy(linkedGroups(hits, reach), (cluster) =>
    nearSeam(cluster) ? 'open' : 'whole',
  );
  const detections = whole
    .flatMap((cluster) => objectsIn(cluster, info, settings))
    .map((found) => described(found, raster));
  return { detections, heldOver: open.flat() };
}

import type { Region } from '../raster.ts';
import type { ReadChannels } from './stored-image.ts';

/** A rectangle of a mosaic, and the pixel of another image that lies at its corner. */
export interface Piece extends Region {
  read: ReadChannels;
  source: { x: number; y: number };
}

/** Of every `step`-th place along a span, the first that lies in a piece, and how many do. */
function overlap(start: number, length: number, step: number, from: number, extent: number): [number, number] {
  const first = Math.ceil(Math.max(from - start, 0) / step);
  return [first, Math.ceil(Math.min(from + extent - start, length) / step) - first];
}

/** Later pieces cover earlier ones, and what none covers is nodata. */
export function mosaicReader(pieces: Piece[]): ReadChannels {
  return async (channels, region, step) => {
    const width = Math.ceil(region.width / step);
    const results = channels.map(() => new Float32Array(width * Math.ceil(region.height / step)).fill(NaN));
    for (const piece of pieces) {
      const [left, columns] = overlap(region.x, region.width, step, piece.x, piece.width);
      const [top, rows] = overlap(region.y, region.height, step, piece.y, piece.height);
      if (columns <= 0 || rows <= 0) continue;
      const window = {
        x: piece.source.x + region.x + left * step - piece.x,
        y: piece.source.y + region.y + top * step - piece.y,
        width: (columns - 1) * step + 1,
        height: (rows - 1) * step + 1,
      };
      for (const [channel, values] of (await piece.read(channels, window, step)).entries()) {
        for (let row = 0; row < rows; row++)
          results[channel].set(values.subarray(row * columns, (row + 1) * columns), (top + row) * width + left);
      }
    }
    return results;
  };
}

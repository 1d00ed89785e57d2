import { gather, samplesFor } from '../samples.ts';
import type { ReadChannels } from '../stored-image.ts';
import type { Level } from './level.ts';

/** Reads from the coarsest level whose factor divides the step. */
export function withOverviews(full: Level, overviews: Level[]): ReadChannels {
  const fits = (fullSide: number, side: number, factor: number): boolean => Math.abs(fullSide / factor - side) < 1;
  const coarsestFirst = overviews
    .filter(({ type, bandCount }) => type === full.type && bandCount === full.bandCount)
    .toSorted((a, b) => a.width - b.width);

  return async (channels, region, step) => {
    // Averaging complex samples cancels them out, so their overviews are of no use.
    const candidates = step > 1 && channels.length !== 2 ? coarsestFirst : [];
    for (const level of candidates) {
      const factor = Math.round(full.width / level.width);
      if (step % factor !== 0 || !fits(full.width, level.width, factor) || !fits(full.height, level.height, factor))
        continue;

      const x = Math.min(Math.floor(region.x / factor), level.width - 1);
      const y = Math.min(Math.floor(region.y / factor), level.height - 1);
      const width = Math.min(Math.ceil(region.width / factor), level.width - x);
      const height = Math.min(Math.ceil(region.height / factor), level.height - y);
      const results = await level.read(channels, { x, y, width, height }, step / factor);

      // An overview whose sides were rounded down lacks the last row or column, so its edge is repeated.
      const [columns, rows] = [Math.ceil(region.width / step), Math.ceil(region.height / step)];
      const [columnsRead, rowsRead] = [Math.ceil((width * factor) / step), Math.ceil((height * factor) / step)];
      if (columnsRead === columns && rowsRead === rows) return results;
      return results.map((values) => {
        const padded = samplesFor(full.type, columns * rows);
        for (let row = 0; row < rows; row++) {
          const from = Math.min(row, rowsRead - 1) * columnsRead;
          gather(values, from, 1, padded, row * columns, columnsRead);
          padded.fill(values[from + columnsRead - 1], row * columns + columnsRead, (row + 1) * columns);
        }
        return padded;
      });
    }
    return full.read(channels, region, step);
  };
}

import { extname } from 'node:path';
import type { Answer, Detection } from '../../../src-preload/shared/terms.ts';
import { csvOf } from '../../csv.ts';
import { UserError } from '../../errors.ts';
import { geoJsonOf } from '../../imagery/annotations/geojson.ts';

/** A detection with its scene and its answer, flat. */
export type DetectionRow = { path: string } & Pick<Detection, 'box'> &
  Partial<Omit<Detection, 'answer'>> &
  Partial<Answer>;

const COLUMNS = ['path', 'x0', 'y0', 'x1', 'y1', 'strength', 'lon', 'lat', 'label', 'best', 'known', 'confidence'];

/** Each of these is written where some row has its first. */
const OPTIONAL_COLUMNS = [['lengthM', 'widthM', 'headingDeg'], ['possibly'], ['score'], ['corners']] as const;

const columnsOf = ({
  box: [x0, y0, x1, y1],
  corners,
  ...row
}: DetectionRow): Record<string, string | number | null> => ({
  ...row,
  x0,
  y0,
  x1,
  y1,
  ...(corners && { corners: corners.flat().join(' ') }),
});

const writers: Partial<Record<string, (rows: DetectionRow[]) => string>> = {
  '.csv': (rows) =>
    csvOf(
      [...COLUMNS, ...OPTIONAL_COLUMNS.flatMap((names) => (rows.some((row) => row[names[0]]) ? names : []))],
      rows.map(columnsOf),
    ),
  '.geojson': (rows) =>
    geoJsonOf(
      rows.map(({ lon, lat, ...row }) => ({
        positions: lon === undefined || lat === undefined ? [] : [{ lon, lat }],
        properties: columnsOf(row),
      })),
    ),
};

/** What turns detections into the text of a file with this name. */
export function detectionWriter(path: string): (rows: DetectionRow[]) => string {
  const writer = writers[extname(path).toLowerCase()];
  if (!writer) throw new UserError(`${path}: detections are saved as .csv or .geojson.`);
  return writer;
}

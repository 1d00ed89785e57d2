// The list as CSV and as GeoJSON, which have the same fields.
import { cornersText } from '../../imagery/annotations/table.ts';
import { csvInTurns, geoJsonInTurns } from '../long-texts.ts';
import type { ListedTarget, TargetRow } from './list.ts';
import type { Report } from './report.ts';

const COLUMNS = [
  ...[
    'id',
    'scene',
    'site',
    'time',
    'class',
    'status',
    'decision',
    'origin',
    'lon',
    'lat',
    'lengthM',
    'widthM',
    'headingDeg',
    'note',
  ],
  ...['analyst', 'decidedBy', 'decidedAt', 'modelVersion', 'x0', 'y0', 'x1', 'y1', 'corners', 'score', 'strength'],
  ...['proposedClass', 'label', 'possibly', 'best', 'known', 'confidence', 'analystLabel', 'path'],
];

export function fieldsOf({ box, corners, ...row }: TargetRow, analyst: string): Record<string, string | number | null> {
  const [x0, y0, x1, y1] = box;
  // `path` and `analystLabel` are how a table of detections, and so an import, names the scene and a person's class.
  const ofDetections = { path: row.scene, analystLabel: row.status === 'confirmed' ? row.class : null };
  return { ...row, analyst, x0, y0, x1, y1, corners: cornersText(corners) ?? null, ...ofDetections };
}

const targetsOf = (scenes: Report['scenes']): ListedTarget[] => scenes.flatMap(({ targets }) => targets);

export const csvOfTargets = ({ scenes, analyst }: Report): Promise<string> =>
  csvInTurns(COLUMNS, targetsOf(scenes), ({ row }) => fieldsOf(row, analyst));

export const geoJsonOfTargets = ({ scenes, analyst }: Report): Promise<string> =>
  geoJsonInTurns(targetsOf(scenes), ({ row, footprint }) => ({
    positions: footprint,
    properties: fieldsOf(row, analyst),
  }));

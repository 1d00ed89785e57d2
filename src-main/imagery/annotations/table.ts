// A row for each box, in CSV or in the properties of GeoJSON: our own labels and detections, and tables like them.
import { parse } from 'csv-parse/sync';
import * as z from 'zod';
import { Role, type Box, type Corners } from '../../../src-preload/shared/terms.ts';
import { messageOf, UserError } from '../../errors.ts';
import {
  detectionOf,
  numberOf,
  pointsOf,
  readObject,
  rounded,
  type AnnotatedObject,
  type Annotations,
  type ImageRecord,
} from './annotation.ts';
import { parseJson, shaped } from './json.ts';

/** By the column's name in lower case, without spaces and underscores. */
type Row = Partial<Record<string, unknown>>;

/** The names under which each is looked for, the likeliest first. */
const COLUMNS = {
  image: ['path', 'source', 'filename', 'image', 'file'],
  label: ['analystlabel', 'label', 'proposedclass', 'class', 'name'],
  edges: [
    ['x0', 'xmin'],
    ['y0', 'ymin'],
    ['x1', 'xmax'],
    ['y1', 'ymax'],
  ],
  /** Any of these makes it a table of detections. */
  ofDetections: ['score', 'strength', 'confidence', 'conf', 'decision'],
};

const keyOf = (column: string): string => column.toLowerCase().replace(/[\s_]/g, '');

const fieldOf = (row: Row, names: string[]): unknown =>
  names.map((name) => row[name]).find((value) => value !== undefined && value !== null && value !== '');

/** Without the apostrophe that keeps a spreadsheet from running it. */
function textOf(row: Row, names: string[]): string {
  const value = fieldOf(row, names);
  return typeof value === 'string' || typeof value === 'number' ? String(value).replace(/^'(?=[-=+@\t\r])/, '') : '';
}

/** One field, as "x y x y x y x y". */
export const cornersText = (corners?: Corners | null): string | undefined =>
  corners
    ?.flat()
    .map((value) => rounded(value))
    .join(' ');

/** A spreadsheet may have grouped its thousands. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** The one that the table's other numbers have, and otherwise the usual one. */
function decimalMarkOf(rows: Row[], usual: string): string {
  const decimals = rows.flatMap(Object.values).filter((value) => /^\d+[.,]\d+$/.test(String(value)));
  return /[.,]/.exec(String(decimals.find((value) => !AMBIGUOUS.test(String(value))) ?? usual))![0];
}

function coordinateOf(value: unknown, name: string, decimalMark: string): number {
  if (typeof value === 'string' && AMBIGUOUS.test(value) && !value.includes(decimalMark))
    throw new UserError(`${name} is ${value}, which may have its thousands grouped: save the table without that`);
  return numberOf(value, name);
}

function objectOf(row: Row, decimalMark: string): Omit<AnnotatedObject, 'place'> {
  const corners = textOf(row, ['corners']);
  const object = {
    label: textOf(row, COLUMNS.label),
    box: COLUMNS.edges.map((names) => coordinateOf(fieldOf(row, names), names[0], decimalMark)) as Box,
    outline: corners ? pointsOf(corners.trim().split(/\s+/), 'a value of corners') : undefined,
  };
  if (!COLUMNS.ofDetections.some((name) => name in row)) {
    const role = textOf(row, ['role']).toLowerCase();
    const { data, error } = Role.safeParse(role);
    if (role && error) throw new UserError(`the role is ${role}, and neither train nor test`);
    return { ...object, role: data };
  }
  // In our own tables `confidence` is the recogniser's in its class, and says nothing of the detection.
  const score = fieldOf(row, 'strength' in row ? ['score'] : ['score', 'confidence', 'conf']);
  const strength = fieldOf(row, ['strength']);
  return {
    ...object,
    detection: { ...detectionOf(score), strength: strength === undefined ? undefined : numberOf(strength, 'strength') },
  };
}

function annotationsOf(rows: { place: string; row: Row }[], usualMark = '.'): Annotations {
  const decimalMark = decimalMarkOf(
    rows.map(({ row }) => row),
    usualMark,
  );
  const faults: string[] = [];
  const records = new Map<string, ImageRecord>();
  for (const { place, row } of rows) {
    if (textOf(row, ['decision']).toLowerCase() === 'dismissed') continue;
    const imageName = textOf(row, COLUMNS.image);
    if (!imageName) {
      faults.push(`${place}: it names no image`);
      continue;
    }
    const declaredSize = { width: Number(row.width), height: Number(row.height) };
    const record = records.get(imageName) ?? { imageName, declaredSize, objects: [] };
    records.set(imageName, record);
    record.objects.push(...readObject(place, faults, () => objectOf(row, decimalMark)));
  }
  return { records: [...records.values()], faults };
}

/** A title may stand above it. */
const HEADER = /^.{0,500}?\b(?:x0|x_?min)["' ]*([,;\t])/im;

/** Returns nothing for a table without boxes. */
export function readCsv(text: string): Annotations | undefined {
  const header = HEADER.exec(text.slice(0, 10_000));
  if (!header) return;
  const linesAbove = text.slice(0, header.index).split(/\r\n|\n|\r/).length - 1;
  const parsed = (): { place: string; row: Row }[] =>
    parse<{ place: string; row: Row }, Row>(text.slice(header.index), {
      columns: (names: string[]) => names.map(keyOf),
      delimiter: header[1],
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      skip_records_with_empty_values: true,
      trim: true,
      on_record: (row, { lines }) => ({ place: `line ${linesAbove + lines}`, row }),
    });
  try {
    return annotationsOf(parsed(), header[1] === ';' ? ',' : '.');
  } catch (error) {
    throw new UserError(`the CSV is broken: ${messageOf(error)}`);
  }
}

const Features = z.object({ features: z.array(z.object({ properties: z.record(z.string(), z.unknown()).catch({}) })) });

/** Returns nothing for JSON of another kind, and for features that give no boxes in pixels. */
export function readGeoJson(text: string): Annotations | undefined {
  if (!text.includes('"FeatureCollection"') || !/"(x0|xmin)"\s*:/.test(text)) return;
  const { features } = shaped(Features, parseJson(text), 'it is not GeoJSON: ');
  return annotationsOf(
    features.map(({ properties }, index) => ({
      place: `feature ${index + 1}`,
      row: Object.fromEntries(Object.entries(properties).map(([column, value]) => [keyOf(column), value])),
    })),
  );
}

// YOLO: a line for each object, with a class number and coordinates in shares of the image's size.
import { parse, stringify } from 'yaml';
import * as z from 'zod';
import type { Box } from '../../../src-preload/shared/terms.ts';
import { messageOf, UserError } from '../../errors.ts';
import {
  boxAround,
  fieldsOf,
  linesOf,
  numberOf,
  readMark,
  rounded,
  type AnnotatedImage,
  type Annotations,
} from './annotation.ts';

/** Rounding, and boxes that overhang the image, give shares a little over 1. Anything above this is in pixels. */
export const MAX_SHARE = 2;

/** Class names by their numbers. */
export type ClassList = Map<number, string>;

const DataFile = z.object({ names: z.union([z.array(z.string()), z.record(z.string(), z.string())]) });

/** Reads a data.yaml. Returns nothing for YAML of another kind. */
export function readYamlClasses(text: string): ClassList | undefined {
  if (!/\bnames["']?\s*:/.test(text)) return;
  try {
    // The failsafe schema keeps a class called 007 or null as it is spelt.
    const { data } = DataFile.safeParse(parse(text, { schema: 'failsafe', logLevel: 'error' }));
    return data && new Map(Object.entries(data.names).map(([number, name]) => [Number(number), name]));
  } catch (error) {
    throw new UserError(`the YAML is broken: ${messageOf(error).split(':\n')[0]}`);
  }
}

/** Reads a classes.txt or an obj.names. */
export function readPlainClasses(text: string): ClassList {
  return new Map(linesOf(text).map(({ line }, number) => [number, line]));
}

/** Without a list of classes, a class is named by its number. */
export function readYolo(text: string, classes?: ClassList): Annotations {
  const faults: string[] = [];
  const marks = linesOf(text)
    .filter(({ line }) => !line.startsWith('#'))
    .flatMap(({ line, place }) =>
      readMark(place, faults, () => {
        const fields = fieldsOf(line);
        if (fields.length < 5) throw new UserError('it is neither YOLO (a class number and four shares) nor DOTA');
        const [number, ...shares] = fields.map((field, index) => numberOf(field, `field ${index + 1}`));
        if (!Number.isInteger(number) || number < 0) throw new UserError(`${fields[0]} is not a class number`);
        const label = classes ? classes.get(number) : String(number);
        if (label === undefined)
          throw new UserError(`class ${number} is not in the list of classes, which counts from 0`);
        return { label, box: boxOf(shares), relative: true };
      }),
    );
  return { records: [{ marks }], faults };
}

/** A centre and a size, or a polygon. An odd number at the end is a detector's confidence. */
function boxOf(fields: number[]): Box {
  const shares = fields.slice(0, fields.length - (fields.length % 2));
  const wild = shares.find((share) => Math.abs(share) > MAX_SHARE);
  if (wild !== undefined) throw new UserError(`${wild} is not a share of the image's size, between 0 and 1`);
  if (shares.length > 4) return boxAround(shares);
  const [x, y, width, height] = shares;
  return boxAround([x - width / 2, y - height / 2, x + width / 2, y + height / 2]);
}

export function writeYolo({ width, height, objects }: AnnotatedImage, classes: string[]): string {
  const lines = objects.map(({ label, box: [x0, y0, x1, y1] }) => {
    const shares = [(x0 + x1) / 2 / width, (y0 + y1) / 2 / height, (x1 - x0) / width, (y1 - y0) / height];
    return `${classes.indexOf(label)} ${shares.map((share) => rounded(share, 9)).join(' ')}\n`;
  });
  return lines.join('');
}

export function writeYamlClasses(classes: string[], folders: { train: string; val: string }): string {
  // Python reads YAML 1.1, in which a bare `no` or `1_0` is not text.
  return stringify(
    { ...folders, nc: classes.length, names: classes },
    { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' },
  );
}

// YOLO: a line for each object, with a class number and coordinates in shares of the image's size.
import { parse, stringify } from 'yaml';
import * as z from 'zod';
import { cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import { messageOf, UserError } from '../../errors.ts';
import {
  detectionOf,
  fieldsOf,
  linesOf,
  numberOf,
  pointsOf,
  readObject,
  rounded,
  type AnnotatedImage,
  type AnnotatedObject,
  type Annotations,
  type LabelledBox,
} from './annotation.ts';

/** Rounding, and boxes that overhang the image, give shares a little over 1. Anything above this is in pixels. */
export const MAX_SHARE = 2;

/** What a data.yaml says of its set. A plain list of classes gives only those. */
export interface DataFile {
  /** Names by their numbers. */
  classes?: Map<number, string>;
  /** How many numbers follow each box, in a set of poses. */
  keypointFields?: number;
  /** The folder that the splits are relative to. */
  root?: string;
  /** Folders of images, and files that list them. */
  splits?: Record<'train' | 'val' | 'test', string[]>;
}

const Paths = z.union([z.string().transform((path) => (path ? [path] : [])), z.array(z.string())]).catch([]);
const Yaml = z.object({
  names: z
    .union([z.array(z.string()), z.record(z.string(), z.string())])
    .optional()
    .catch(undefined),
  kpt_shape: z.tuple([z.coerce.number(), z.coerce.number()]).optional().catch(undefined),
  path: z.string().optional().catch(undefined),
  train: Paths,
  val: Paths,
  test: Paths,
});

/** Returns nothing for YAML of another kind. */
export function readDataYaml(text: string): DataFile | undefined {
  if (text.trim() === '') throw new UserError('the file is empty');
  if (!/\b(names|nc|kpt_shape)["']?\s*:/.test(text)) return;
  try {
    // The failsafe schema keeps a class called 007 or null as it is spelt.
    const { data } = Yaml.safeParse(parse(text, { schema: 'failsafe', logLevel: 'error' }));
    if (!data) return;
    const { names, kpt_shape: keypoints, path: root, ...splits } = data;
    const classes = names && new Map(Object.entries(names).map(([number, name]) => [Number(number), name]));
    return { classes, keypointFields: keypoints && keypoints[0] * keypoints[1], root, splits };
  } catch (error) {
    throw new UserError(`the YAML is broken: ${messageOf(error).split(':\n')[0]}`);
  }
}

/** Reads a classes.txt or an obj.names, in which a blank line too takes a number. */
export function readClassList(text: string): DataFile {
  return { classes: new Map(linesOf(text).map(({ line, number }) => [number - 1, line])) };
}

/** Without a list of classes, a class is named by its number. */
export function readYolo(text: string, { classes, keypointFields }: DataFile = {}): Annotations {
  const faults: string[] = [];
  const objects = linesOf(text)
    .filter(({ line }) => !line.startsWith('#'))
    .flatMap(({ line, number: lineNumber }) =>
      readObject(`line ${lineNumber}`, faults, () => {
        const fields = fieldsOf(line);
        if (fields.length < 5) throw new UserError('it is neither YOLO (a class number and four shares) nor DOTA');
        const [number, ...rest] = fields.map((field, index) => numberOf(field, `field ${index + 1}`));
        if (!Number.isInteger(number) || number < 0) throw new UserError(`${fields[0]} is not a class number`);
        const label = classes ? classes.get(number) : String(number);
        if (label === undefined)
          throw new UserError(`class ${number} is not in the list of classes, which counts from 0`);
        return { label, ...shapeOf(withoutKeypoints(rest, keypointFields)), relative: true };
      }),
    );
  return { records: [{ objects }], faults };
}

function withoutKeypoints(numbers: number[], keypointFields?: number): number[] {
  // With no data.yaml to say so, keypoints still show by their visibility, which is 0, 1 or 2 and so is no share.
  const flags = numbers.slice(4).filter((_, index) => index % 3 === 2);
  const areFlagged = numbers.length % 3 === 1 && flags.includes(2) && flags.every(Number.isInteger);
  const count = keypointFields ?? (areFlagged ? numbers.length - 4 : 0);
  const rest = numbers.length - count;
  if (count > 0 && numbers.length > 5 && rest !== 4 && rest !== 5)
    throw new UserError(`kpt_shape asks for ${count} numbers after the box, and there are ${numbers.length - 4}`);
  return numbers.length > 5 ? numbers.toSpliced(4, count) : numbers;
}

/** A centre and a size, or a polygon. An odd number at the end is a detector's score. */
function shapeOf(numbers: number[]): Pick<AnnotatedObject, 'box' | 'outline' | 'detection'> {
  const shares = numbers.slice(0, numbers.length - (numbers.length % 2));
  const wild = shares.find((share) => Math.abs(share) > MAX_SHARE);
  if (wild !== undefined) throw new UserError(`${wild} is not a share of the image's size, between 0 and 1`);
  const detection = detectionOf(numbers.at(shares.length));
  if (shares.length > 4) return { outline: pointsOf(shares, ''), detection };
  const [x, y, width, height] = shares;
  return { box: [x - width / 2, y - height / 2, x + width / 2, y + height / 2], detection };
}

/** What follows the class number, in pixels along x and y by turns. */
const YOLO_SHAPES = {
  upright: ({ box: [x0, y0, x1, y1] }) => [(x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0],
  oriented: ({ box, corners = cornersOf(box) }) => corners.flat(),
} satisfies Record<string, (object: LabelledBox) => number[]>;

export function writeYolo(
  { width, height, objects }: AnnotatedImage,
  classes: string[],
  shape: keyof typeof YOLO_SHAPES,
): string {
  // Ultralytics drops an image for one share that lies outside it.
  const shareOf = (value: number, index: number): number =>
    rounded(Math.min(Math.max(value / (index % 2 === 0 ? width : height), 0), 1), 9);
  return objects
    .map((object) => `${classes.indexOf(object.label)} ${YOLO_SHAPES[shape](object).map(shareOf).join(' ')}\n`)
    .join('');
}

export function writeDataYaml(classes: string[], folders: { train: string; val: string }): string {
  // Python reads YAML 1.1, in which a bare `no` or `1_0` is not text.
  return stringify(
    { ...folders, nc: classes.length, names: classes },
    { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' },
  );
}

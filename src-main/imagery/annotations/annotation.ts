// What every annotation format is read into and written from.
import { unescape } from 'node:querystring';
import { turned } from '../../../src-preload/shared/oriented-box.ts';
import type { Box, Corners, Point, Role } from '../../../src-preload/shared/terms.ts';
import { messageOf, UserError } from '../../errors.ts';
import type { Size } from '../pixels.ts';

export interface LabelledBox {
  label: string;
  box: Box;
  /** Of an oriented box. */
  corners?: Corners;
  /** Where it has one of its own. */
  role?: Role;
}

/** What a detector says of an object. */
interface Scores {
  score?: number;
  strength?: number;
}

/** Its label is a detector's proposal, and may be empty. */
export type DetectedBox = Omit<LabelledBox, 'role'> & Scores;

/** An upright box, an oriented box's or a polygon's points, or both. */
export interface Shape {
  box?: Box;
  outline?: Point[];
}

/** An object as its file gives it: not yet clipped to its image. */
export interface AnnotatedObject extends Shape, Pick<LabelledBox, 'label' | 'role'> {
  /** Where it stands in the file, such as "line 12". */
  place: string;
  /** The shape is in shares of the image's width and height. */
  relative?: boolean;
  /** Present where a detector found it, and no person. */
  detection?: Scores;
}

/** What a file says of one image. */
export interface ImageRecord {
  /** The image's name, in a format that gives one. */
  imageName?: string;
  declaredSize?: Size;
  /** The part of the set that it is in, such as Train. */
  subset?: string;
  /** Of the whole image. */
  label?: string;
  objects: AnnotatedObject[];
  /** The image has targets that are not among the objects. */
  isPartial?: boolean;
}

export interface Annotations {
  records: ImageRecord[];
  /** The objects that could not be read, each with its place and cause. */
  faults: string[];
}

/** An image with its objects, to be written. */
export interface AnnotatedImage extends Size {
  /** Its file name in the exported set. */
  name: string;
  role: Role;
  objects: LabelledBox[];
}

/** Reads one object. A fault in it is noted under its place, and costs only that object. */
export function readObject(
  place: string,
  faults: string[],
  read: () => Omit<AnnotatedObject, 'place'>,
): AnnotatedObject[] {
  try {
    const object = read();
    if (object.label.trim() === '' && !object.detection) throw new UserError('the object has no class name');
    if (object.label.includes('\uFFFD'))
      throw new UserError('the class name is not UTF-8 text: save the file as UTF-8');
    return [{ ...object, label: object.label.normalize('NFC').trim(), place }];
  } catch (error) {
    faults.push(`${place}: ${messageOf(error)}`);
    return [];
  }
}

const DECIMAL = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;

export function isNumber(text: string): boolean {
  return DECIMAL.test(text);
}

/** Tools that follow the system's locale write a decimal comma. None groups thousands. */
export function numberOf(value: unknown, name: string): number {
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  if (typeof value === 'string' && isNumber(value)) return numberOf(Number(value.replace(',', '.')), name);
  throw new UserError(
    value === undefined || value === null || value === ''
      ? `${name} is missing`
      : `${name} is ${JSON.stringify(value).slice(0, 40)}, not a number`,
  );
}

/** From x, y, x, y, and so on. */
export function pointsOf(values: unknown[], name: string): Point[] {
  const numbers = values.map((value) => numberOf(value, name));
  if (numbers.length % 2 === 1) throw new UserError('its last point lacks a coordinate');
  return Array.from({ length: numbers.length / 2 }, (_, index) => [numbers[2 * index], numbers[2 * index + 1]]);
}

/** A box with the rotation that CVAT gives it: degrees clockwise about its centre. */
export function turnedShape(box: Box, rotation?: unknown): Shape {
  const angleDeg = rotation === undefined ? 0 : numberOf(rotation, 'rotation');
  return angleDeg === 0 ? { box } : { outline: turned(box, angleDeg) };
}

/** An object with a score is a detection. */
export function detectionOf(value: unknown): Scores | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const score = numberOf(value, 'the score');
  if (score < 0 || score > 1) throw new UserError(`the score is ${score}, and not between 0 and 1`);
  return { score };
}

/** The lines that hold anything, with their numbers from 1. */
export function linesOf(text: string): { line: string; number: number }[] {
  return text
    .split(/\r{0,2}\n|\r/)
    .map((line, index) => ({ line: line.trim(), number: index + 1 }))
    .filter(({ line }) => line !== '');
}

/** The fields of a line, which are apart by spaces, or else by commas or semicolons. */
export function fieldsOf(line: string): string[] {
  const bare = line.replace(/[,;]$/, '').trimEnd();
  const spaced = bare.split(/,?\s+/);
  return spaced.length >= 5 ? spaced : bare.split(bare.includes(';') ? /\s*;\s*|\s+/ : /\s*,\s*|\s+/);
}

/** Escapes, as URLs do, what a folder name or a field cannot hold: A320/321 becomes A320%2F321. */
export function escapeName(name: string, forbidden: RegExp): string {
  const escape = (text: string): string => Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
  return name.replace(new RegExp(`%|\\p{Cc}|${forbidden.source}`, 'gu'), escape);
}

export function unescapeName(name: string): string {
  const decoded = unescape(name);
  return decoded.includes('\uFFFD') ? name : decoded;
}

/** A coordinate as text, without the noise of binary fractions. */
export function rounded(value: number, decimals = 3): number {
  return Number(value.toFixed(decimals));
}

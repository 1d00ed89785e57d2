// What every annotation format is read into and written from.
import { unescape } from 'node:querystring';
import type { Box, Role } from '../../../src-preload/shared/terms.ts';
import { messageOf, UserError } from '../../errors.ts';

export interface Size {
  width: number;
  height: number;
}

export interface LabelledBox {
  label: string;
  box: Box;
}

/** An object as its file gives it: not yet clipped to its image. */
export interface Mark extends LabelledBox {
  /** Where it stands in the file, such as "line 12". */
  place: string;
  /** The box is in shares of the image's width and height. */
  relative?: boolean;
}

/** What a file says of one image. */
export interface ImageRecord {
  /** The image's name, in a format that gives one. */
  imageName?: string;
  declaredSize?: Size;
  marks: Mark[];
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
export function readMark(place: string, faults: string[], read: () => Omit<Mark, 'place'>): Mark[] {
  try {
    const mark = read();
    if (mark.label.trim() === '') throw new UserError('the object has no class name');
    if (mark.label.includes('\uFFFD')) throw new UserError('the class name is not UTF-8 text: save the file as UTF-8');
    return [{ ...mark, label: mark.label.normalize('NFC').trim(), place }];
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
  if (typeof value === 'number') return value;
  if (typeof value === 'string' && isNumber(value)) return Number(value.replace(',', '.'));
  throw new UserError(
    value === undefined || value === ''
      ? `${name} is missing`
      : `${name} is ${JSON.stringify(value).slice(0, 40)}, not a number`,
  );
}

/** The box around x, y, x, y, and so on. */
export function boxAround(coordinates: number[]): Box {
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
  coordinates.forEach((value, index) => {
    const axis = index % 2;
    box[axis] = Math.min(box[axis], value);
    box[axis + 2] = Math.max(box[axis + 2], value);
  });
  return box;
}

/** The lines that hold anything, with their numbers. */
export function linesOf(text: string): { line: string; place: string }[] {
  return text
    .split(/\r{0,2}\n|\r/)
    .map((line, index) => ({ line: line.trim(), place: `line ${index + 1}` }))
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

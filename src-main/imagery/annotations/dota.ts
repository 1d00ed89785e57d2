// DOTA: a line for each object, with four corners in pixels, a class name and a difficulty.
import { cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import { UserError } from '../../errors.ts';
import {
  detectionOf,
  escapeName,
  fieldsOf,
  isNumber,
  linesOf,
  numberOf,
  pointsOf,
  readObject,
  rounded,
  unescapeName,
  type AnnotatedImage,
  type Annotations,
} from './annotation.ts';
import { MAX_SHARE } from './yolo.ts';

const HEADER = /^(#|(imagesource|gsd|acquisition dates?)\s*:)/i;
const COORDINATES = 8;

/** A detector writes it in place of the difficulty. */
const SCORE = /^(0[.,]\d+|1[.,]0+)$/;

/** Both DOTA and YOLO are text files of numbers, but only DOTA has a header, a name, or corners in pixels. */
export function isDota(text: string): boolean {
  return linesOf(text).some(({ line }) => {
    if (HEADER.test(line)) return !line.startsWith('#');
    const fields = fieldsOf(line);
    if (fields.length <= COORDINATES || !fields.slice(0, COORDINATES).every(isNumber)) return false;
    const inPixels = fields.slice(1, COORDINATES).some((field) => numberOf(field, 'a corner') > MAX_SHARE);
    return !isNumber(fields[COORDINATES]) || (inPixels && fields.length === COORDINATES + 2);
  });
}

export function readDota(text: string): Annotations {
  const faults: string[] = [];
  const objects = linesOf(text)
    .filter(({ line }) => !HEADER.test(line))
    .flatMap(({ line, number }) =>
      readObject(`line ${number}`, faults, () => {
        const fields = fieldsOf(line);
        if (fields.length <= COORDINATES) throw new UserError('a DOTA line has eight coordinates and a class name');
        const corners = fields.slice(0, COORDINATES).map((field, index) => numberOf(field, `field ${index + 1}`));
        const words = fields.slice(COORDINATES);
        if (words.length > 1 && /^[012]$/.test(words[words.length - 1])) words.pop();
        const detection = words.length > 1 && SCORE.test(words.at(-1)!) ? detectionOf(words.pop()) : undefined;
        return { label: unescapeName(words.join(' ')), outline: pointsOf(corners, ''), detection };
      }),
    );
  return { records: [{ objects }], faults };
}

export function writeDota({ objects }: AnnotatedImage): string {
  const lines = objects.map(({ label, box, corners = cornersOf(box) }) => {
    const coordinates = corners.flat().map((value) => rounded(value));
    return `${coordinates.join(' ')} ${escapeName(label, /[\s,]/)} 0\n`;
  });
  return lines.join('');
}

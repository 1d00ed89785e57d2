// DOTA: a line for each object, with four corners in pixels, a class name and a difficulty.
import { UserError } from '../../errors.ts';
import {
  boxAround,
  escapeName,
  fieldsOf,
  isNumber,
  linesOf,
  numberOf,
  readMark,
  rounded,
  unescapeName,
  type AnnotatedImage,
  type Annotations,
} from './annotation.ts';
import { MAX_SHARE } from './yolo.ts';

const HEADER = /^(#|(imagesource|gsd|acquisition dates?)\s*:)/i;
const COORDINATES = 8;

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
  const marks = linesOf(text)
    .filter(({ line }) => !HEADER.test(line))
    .flatMap(({ line, place }) =>
      readMark(place, faults, () => {
        const fields = fieldsOf(line);
        if (fields.length <= COORDINATES) throw new UserError('a DOTA line has eight coordinates and a class name');
        const corners = fields.slice(0, COORDINATES).map((field, index) => numberOf(field, `field ${index + 1}`));
        const words = fields.slice(COORDINATES);
        if (words.length > 1 && /^[012]$/.test(words[words.length - 1])) words.pop();
        return { label: unescapeName(words.join(' ')), box: boxAround(corners) };
      }),
    );
  return { records: [{ marks }], faults };
}

export function writeDota({ objects }: AnnotatedImage): string {
  const lines = objects.map(({ label, box }) => {
    const [x0, y0, x1, y1] = box.map((edge) => rounded(edge));
    return `${[x0, y0, x1, y0, x1, y1, x0, y1].join(' ')} ${escapeName(label, /[\s,]/)} 0\n`;
  });
  return lines.join('');
}

// Pascal VOC: XML, with boxes that count pixels from 1 and include both ends.
import { XMLBuilder } from 'fast-xml-parser';
import sax from 'sax';
import type { Box } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import {
  boxAround,
  numberOf,
  readMark,
  rounded,
  type AnnotatedImage,
  type Annotations,
  type ImageRecord,
} from './annotation.ts';

interface Element {
  tag: string;
  line: number;
  text: string;
  children: Element[];
}

/** As SSDD writes a turned box. */
const CORNER_TAGS = ['x1', 'y1', 'x2', 'y2', 'x3', 'y3', 'x4', 'y4'];

const childOf = (parent: Element | undefined, tag: string): Element | undefined =>
  parent?.children.find((child) => child.tag === tag);
const textIn = (parent: Element | undefined, tag: string): string | undefined => childOf(parent, tag)?.text.trim();
const numbersIn = (parent: Element, tags: string[]): number[] => tags.map((tag) => numberOf(textIn(parent, tag), tag));

const isRecord = (element: Element): boolean =>
  element.tag === 'annotation' && element.children.some(({ tag }) => /^(objects?|filename)$/.test(tag));

/** Returns nothing for XML of another kind, such as a sensor's metadata. */
export function readVoc(text: string): Annotations | undefined {
  if (!/<annotation[\s>]/i.test(text) || !/<(object|filename|size)[\s>]/i.test(text)) return;
  const { records, faults }: Annotations = { records: [], faults: [] };
  // A merged file may describe a million objects, so each record is let go as soon as it has been read.
  const open: Element[] = [{ tag: '', line: 0, text: '', children: [] }];
  const parser = sax.parser(true);
  parser.onopentag = ({ name }) =>
    open.push({ tag: name.replace(/^.*:/, '').toLowerCase(), line: parser.line + 1, text: '', children: [] });
  parser.ontext = parser.oncdata = (piece) => (open[open.length - 1].text += piece);
  parser.onclosetag = () => {
    const element = open.pop()!;
    if (isRecord(element)) records.push(recordOf(element, faults));
    else open[open.length - 1].children.push(element);
  };
  const broken = (cause: string): UserError => new UserError(`line ${parser.line + 1}: the XML is broken: ${cause}`);
  // Merged files are often just joined end to end, so all get one root, and what lies between their own is let pass.
  const isInside = (): boolean => open.length > 2;
  parser.onerror = ({ message }) => {
    if (isInside()) throw broken(message.split('\n')[0]);
    parser.resume();
  };
  parser.write('<file>').write(text);
  if (isInside()) throw broken('it ends too soon');
  return { records, faults };
}

function recordOf(record: Element, faults: string[]): ImageRecord {
  const size = childOf(record, 'size');
  const objects = [...record.children, ...(childOf(record, 'objects')?.children ?? [])].filter(
    ({ tag }) => tag === 'object',
  );
  return {
    imageName: textIn(record, 'filename') || textIn(record, 'path'),
    declaredSize: { width: Number(textIn(size, 'width')), height: Number(textIn(size, 'height')) },
    marks: objects.flatMap((object) =>
      readMark(`line ${object.line}`, faults, () => ({ label: textIn(object, 'name') ?? '', box: boxOf(object) })),
    ),
  };
}

function boxOf(object: Element): Box {
  const [upright, corners, turned] = ['bndbox', 'rotated_bndbox', 'robndbox'].map((tag) => childOf(object, tag));
  if (upright) {
    const [x0, y0, x1, y1] = boxAround(numbersIn(upright, ['xmin', 'ymin', 'xmax', 'ymax']));
    return [x0 - 1, y0 - 1, x1, y1];
  }
  if (corners) return boxAround(numbersIn(corners, CORNER_TAGS));
  if (!turned) throw new UserError('the object has no bndbox');
  const [cx, cy, w, h, angleRad] = numbersIn(turned, ['cx', 'cy', 'w', 'h', 'angle']);
  const [cos, sin] = [Math.abs(Math.cos(angleRad)), Math.abs(Math.sin(angleRad))];
  const [reachX, reachY] = [(w * cos + h * sin) / 2, (w * sin + h * cos) / 2];
  return [cx - reachX, cy - reachY, cx + reachX, cy + reachY];
}

export function writeVoc({ name, width, height, objects }: AnnotatedImage): string {
  const object = objects.map(({ label, box: [x0, y0, x1, y1] }) => ({
    name: label,
    pose: 'Unspecified',
    truncated: 0,
    difficult: 0,
    bndbox: { xmin: rounded(x0 + 1), ymin: rounded(y0 + 1), xmax: rounded(x1), ymax: rounded(y1) },
  }));
  return new XMLBuilder({ format: true }).build({
    annotation: { filename: name, size: { width, height, depth: 1 }, object },
  });
}

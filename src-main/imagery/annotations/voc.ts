// Pascal VOC: XML, with boxes that count pixels from 1 and include both ends.
import { XMLBuilder } from 'fast-xml-parser';
import { degrees } from '../../../src-preload/shared/geometry.ts';
import { boxAround, turned } from '../../../src-preload/shared/oriented-box.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import {
  detectionOf,
  numberOf,
  pointsOf,
  readObject,
  rounded,
  turnedShape,
  type AnnotatedImage,
  type Annotations,
  type ImageRecord,
  type Shape,
} from './annotation.ts';
import { forEachRecord, type XmlNode } from './xml-records.ts';

const childOf = (parent: XmlNode | undefined, tag: string): XmlNode | undefined =>
  parent?.children.find((child) => child.tag === tag);
const textIn = (parent: XmlNode | undefined, tag: string): string | undefined => childOf(parent, tag)?.text.trim();
const numbersIn = (parent: XmlNode, tags: string[]): number[] => tags.map((tag) => numberOf(textIn(parent, tag), tag));

const isRecord = (node: XmlNode): boolean =>
  node.tag === 'annotation' && node.children.some(({ tag }) => /^(objects?|filename)$/.test(tag));

/** Returns nothing for XML of another kind, such as a sensor's metadata. */
export function readVoc(text: string): Annotations | undefined {
  if (!/<annotation[\s>]/i.test(text) || !/<(object|filename|size)[\s>]/i.test(text)) return;
  const { records, faults }: Annotations = { records: [], faults: [] };
  forEachRecord(text, isRecord, (node) => records.push(recordOf(node, faults)));
  return { records, faults };
}

function recordOf(record: XmlNode, faults: string[]): ImageRecord {
  const size = childOf(record, 'size');
  const objects = [...record.children, ...(childOf(record, 'objects')?.children ?? [])].filter(
    ({ tag }) => tag === 'object',
  );
  return {
    imageName: textIn(record, 'filename') || textIn(record, 'path'),
    declaredSize: { width: Number(textIn(size, 'width')), height: Number(textIn(size, 'height')) },
    objects: objects.flatMap((object) =>
      readObject(`line ${object.line}`, faults, () => ({
        label: textIn(object, 'name') ?? '',
        ...shapeOf(object),
        detection: detectionOf(textIn(object, 'score') ?? textIn(object, 'confidence')),
      })),
    ),
  };
}

/** SSDD and Roboflow number the corners as x1, y1 and so on. roLabelImg gives a centre, sides and an angle. */
function outlineOf(object: XmlNode): Point[] | undefined {
  const numbered = childOf(object, 'rotated_bndbox') ?? childOf(object, 'polygon');
  const coordinates = numbered?.children.filter(({ tag }) => /^[xy]\d+$/.test(tag)) ?? [];
  if (coordinates.length > 0) {
    const ordered = coordinates.toSorted((a, b) => +a.tag.slice(1) - +b.tag.slice(1) || a.tag.localeCompare(b.tag));
    return pointsOf(
      ordered.map(({ text }) => text.trim()),
      'a corner',
    );
  }
  const rotated = childOf(object, 'robndbox');
  if (!rotated) return undefined;
  const [x, y, width, height, angleRad] = numbersIn(rotated, ['cx', 'cy', 'w', 'h', 'angle']);
  return turned([x - width / 2, y - height / 2, x + width / 2, y + height / 2], degrees(angleRad));
}

function shapeOf(object: XmlNode): Shape {
  const [upright, outline] = [childOf(object, 'bndbox'), outlineOf(object)];
  if (!upright && outline) return { outline };
  if (!upright) throw new UserError('the object has no bndbox');
  const [x0, y0, x1, y1] = boxAround(pointsOf(numbersIn(upright, ['xmin', 'ymin', 'xmax', 'ymax']), ''));
  // As CVAT writes it.
  const rotation = childOf(object, 'attributes')?.children.find((one) => textIn(one, 'name') === 'rotation');
  return { outline, ...turnedShape([x0 - 1, y0 - 1, x1, y1], textIn(rotation, 'value')) };
}

/** An oriented box stands beside the upright one, with its corners as SSDD writes them. */
export function writeVoc({ name, width, height, objects }: AnnotatedImage): string {
  const numbered = (corners: Point[]): object =>
    Object.fromEntries(
      corners.flatMap((corner, i) => ['x', 'y'].map((axis, j) => [axis + (i + 1), rounded(corner[j])])),
    );
  const object = objects.map(({ label, box: [x0, y0, x1, y1], corners }) => ({
    name: label,
    pose: 'Unspecified',
    truncated: 0,
    difficult: 0,
    bndbox: { xmin: rounded(x0 + 1), ymin: rounded(y0 + 1), xmax: rounded(x1), ymax: rounded(y1) },
    rotated_bndbox: corners && numbered(corners),
  }));
  return new XMLBuilder({ format: true }).build({
    annotation: { filename: name, size: { width, height, depth: 1 }, object },
  });
}

// Pascal VOC: XML, with boxes that count pixels from 1 and include both ends.
import { bisectRight } from 'd3-array';
import { XMLBuilder, XMLParser, XMLValidator, type XMLMetaData } from 'fast-xml-parser';
import type { Box } from '../../../src-preload/terms.ts';
import { UserError } from '../../errors.ts';
import { boxAround, numberOf, readMark, rounded, type AnnotatedImage, type Annotations } from './annotation.ts';

/** An element with children: every child is a list, since any may repeat. */
interface Element {
  [tag: string]: (Element | string)[] | undefined;
  [position: symbol]: XMLMetaData | undefined;
}

const POSITION = XMLParser.getMetaDataSymbol() as symbol;

/** As SSDD writes a turned box. */
const CORNER_TAGS = ['x1', 'y1', 'x2', 'y2', 'x3', 'y3', 'x4', 'y4'];

const parser = new XMLParser({
  isArray: () => true,
  parseTagValue: false,
  captureMetaData: true,
  htmlEntities: true,
  removeNSPrefix: true,
  transformTagName: (tag) => tag.toLowerCase(),
});

const elementsIn = (parent: Element | undefined, tag: string): Element[] =>
  (parent?.[tag] ?? []).map((child) => (typeof child === 'string' ? {} : child));
const textIn = (parent: Element | undefined, tag: string): string | undefined =>
  parent?.[tag]?.find((child) => typeof child === 'string');

/** Returns nothing for XML of another kind, such as a sensor's metadata. */
export function readVoc(text: string): Annotations | undefined {
  if (!/<annotation[\s>]/i.test(text) || !/<(object|filename|size)[\s>]/i.test(text)) return;
  // Merged files are often just joined end to end, with many roots and many prologues.
  const xml = `<file>${text.replace(/\r\n?/g, '\n').replace(/<\?xml[^<>\n]*>|<!DOCTYPE[^<>[\n]*>/g, '')}</file>`;
  const verdict = XMLValidator.validate(xml);
  if (verdict !== true) {
    const cause = verdict.err.msg.includes("closing tag 'file'") ? 'it ends too soon' : verdict.err.msg;
    throw new UserError(`line ${verdict.err.line}: the XML is broken: ${cause}`);
  }

  const lineStarts = Array.from(xml.matchAll(/\n/g), ({ index }) => index);
  const faults: string[] = [];
  const records = recordsIn(parser.parse(xml) as Element).map((record) => {
    const [size] = elementsIn(record, 'size');
    return {
      imageName: textIn(record, 'filename') || textIn(record, 'path'),
      declaredSize: { width: Number(textIn(size, 'width')), height: Number(textIn(size, 'height')) },
      marks: elementsIn(record, 'object').flatMap((object) => {
        const line = 1 + bisectRight(lineStarts, (object[POSITION] ?? record[POSITION])?.startIndex ?? 0);
        return readMark(`line ${line}`, faults, () => ({ label: textIn(object, 'name') ?? '', box: boxOf(object) }));
      }),
    };
  });
  return { records, faults };
}

function recordsIn(element: Element): Element[] {
  if (element.object ?? element.filename) return [element];
  return Object.keys(element).flatMap((tag) => (tag === '#text' ? [] : elementsIn(element, tag).flatMap(recordsIn)));
}

function boxOf(object: Element): Box {
  const [upright, turned] = [elementsIn(object, 'bndbox').at(0), elementsIn(object, 'robndbox').at(0)];
  if (upright) {
    const [x0, y0, x1, y1] = boxAround(
      ['xmin', 'ymin', 'xmax', 'ymax'].map((tag) => numberOf(textIn(upright, tag), tag)),
    );
    return [x0 - 1, y0 - 1, x1, y1];
  }
  const corners = elementsIn(object, 'rotated_bndbox').at(0);
  if (corners) return boxAround(CORNER_TAGS.map((tag) => numberOf(textIn(corners, tag), tag)));
  if (!turned) throw new UserError('the object has no bndbox');
  const [cx, cy, w, h, angleRad] = ['cx', 'cy', 'w', 'h', 'angle'].map((tag) => numberOf(textIn(turned, tag), tag));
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

// CVAT for images 1.1: one XML file for many images, with shapes in pixel edges and rotations in degrees clockwise.
import { UserError } from '../../errors.ts';
import { numberOf, pointsOf, readObject, turnedShape, type Annotations, type Shape } from './annotation.ts';
import { forEachRecord, type XmlNode } from './xml-records.ts';

function shapeOf({ tag, attributes }: XmlNode): Shape {
  const numbers = (...names: string[]): number[] => names.map((name) => numberOf(attributes[name], name));
  switch (tag) {
    case 'box': {
      const [x0, y0, x1, y1] = numbers('xtl', 'ytl', 'xbr', 'ybr');
      return turnedShape([x0, y0, x1, y1], attributes.rotation);
    }
    case 'ellipse': {
      const [x, y, rx, ry] = numbers('cx', 'cy', 'rx', 'ry');
      return turnedShape([x - rx, y - ry, x + rx, y + ry], attributes.rotation);
    }
    case 'mask': {
      const [x, y, width, height] = numbers('left', 'top', 'width', 'height');
      return { box: [x, y, x + width, y + height] };
    }
    case 'polygon':
      return { outline: pointsOf((attributes.points ?? '').split(/\s*[,;]\s*/), 'a value of points') };
    default:
      throw new UserError(`a ${tag} shape encloses nothing`);
  }
}

/** Returns nothing for XML of another kind. */
export function readCvat(text: string): Annotations | undefined {
  if (!/<annotations[\s>]/.test(text) || !/<(image|track)\s[^<>]*\b(name|label)\s*=/.test(text)) return;
  if (/<track\s/.test(text)) throw new UserError("CVAT's tracks are not read: export as CVAT for images");
  const { records, faults }: Annotations = { records: [], faults: [] };
  const take = ({ attributes: { name, subset, width, height }, children }: XmlNode): void => {
    const [tags, shapes] = [children.filter(({ tag }) => tag === 'tag'), children.filter(({ tag }) => tag !== 'tag')];
    records.push({
      imageName: subset ? `${subset}/${name}` : name,
      subset,
      declaredSize: { width: Number(width), height: Number(height) },
      label: children.length === 1 ? tags.at(0)?.attributes.label : undefined,
      objects: shapes.flatMap((shape) =>
        readObject(`line ${shape.line}`, faults, () => ({ label: shape.attributes.label ?? '', ...shapeOf(shape) })),
      ),
    });
  };
  forEachRecord(text, ({ tag }) => tag === 'image', take);
  return { records, faults };
}

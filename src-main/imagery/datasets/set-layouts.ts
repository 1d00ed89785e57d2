// How each annotation format lays out a data set, as its own tools expect it.
import { parse } from 'node:path';
import { groups } from 'd3-array';
import type { Role } from '../../../src-preload/shared/terms.ts';
import type { AnnotatedImage } from '../annotations/annotation.ts';
import { writeCoco } from '../annotations/coco.ts';
import { writeDota } from '../annotations/dota.ts';
import { writeVoc } from '../annotations/voc.ts';
import { writeYamlClasses, writeYolo } from '../annotations/yolo.ts';

type TextFile = [path: string, text: string];

interface SetLayout {
  imageFolder(role: Role): string;
  documents(images: AnnotatedImage[], classes: string[]): TextFile[];
}

const stem = ({ name }: AnnotatedImage): string => parse(name).name;
const byRole = (images: AnnotatedImage[]): [Role, AnnotatedImage[]][] => groups(images, ({ role }) => role);

export const setLayouts = {
  voc: {
    imageFolder: () => 'JPEGImages',
    documents: (images) => [
      ...images.map((image): TextFile => [`Annotations/${stem(image)}.xml`, writeVoc(image)]),
      ...byRole(images).map(([role, some]): TextFile => [
        `ImageSets/Main/${role}.txt`,
        `${some.map(stem).join('\n')}\n`,
      ]),
    ],
  },
  coco: {
    imageFolder: (role) => `images/${role}`,
    documents: (images, classes) =>
      byRole(images).map(([role, some]) => [`annotations/${role}.json`, writeCoco(some, classes)]),
  },
  yolo: {
    imageFolder: (role) => `images/${role}`,
    documents: (images, classes) => [
      ...images.map((image): TextFile => [`labels/${image.role}/${stem(image)}.txt`, writeYolo(image, classes)]),
      ['data.yaml', writeYamlClasses(classes, { train: 'images/train', val: 'images/test' })],
    ],
  },
  dota: {
    imageFolder: (role) => `${role}/images`,
    documents: (images) => images.map((image) => [`${image.role}/labelTxt/${stem(image)}.txt`, writeDota(image)]),
  },
} satisfies Record<string, SetLayout>;

/** Gives each source a plain stem that no other has on any file system, since a set has one text file for each stem. */
export function stemNamer(): (source: string) => string {
  // A text file of one of these names would be taken for a list of classes.
  const taken = new Set(['classes', '_classes', 'labels']);
  const lastNumbers = new Map<string, number>();
  return (source) => {
    const plain = parse(source)
      .name.normalize('NFC')
      .replace(/[^\p{L}\p{N}-]/gu, '_')
      .slice(0, 60)
      .toWellFormed();
    let [name, number] = [plain, lastNumbers.get(plain) ?? 1];
    while (taken.has(name.toLowerCase())) name = `${plain}-${++number}`;
    taken.add(name.toLowerCase());
    lastNumbers.set(plain, number);
    return name;
  };
}

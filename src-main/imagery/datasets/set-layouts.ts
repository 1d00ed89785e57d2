// How each annotation format lays out a data set, as its own tools expect it.
import { parse } from 'node:path';
import { groups } from 'd3-array';
import type { Role } from '../../../src-preload/shared/terms.ts';
import type { AnnotatedImage } from '../annotations/annotation.ts';
import { writeCoco } from '../annotations/coco.ts';
import { writeDota } from '../annotations/dota.ts';
import { writeVoc } from '../annotations/voc.ts';
import { writeDataYaml, writeYolo } from '../annotations/yolo.ts';
import { CLASS_LIST, isPaperwork } from './names.ts';

type TextFile = [path: string, text: string];

export interface SetLayout {
  /** Of its images, where its loaders take one for granted. */
  extension?: string;
  imageFolder(role: Role): string;
  documents(images: AnnotatedImage[], classes: string[]): TextFile[];
}

const stem = ({ name }: AnnotatedImage): string => parse(name).name;
const byRole = (images: AnnotatedImage[]): [Role, AnnotatedImage[]][] => groups(images, ({ role }) => role);

const yoloLayout = (shape: Parameters<typeof writeYolo>[2]): SetLayout => ({
  imageFolder: (role) => `images/${role}`,
  documents(images, classes) {
    // YOLO insists on both folders, so a set with one names it twice.
    const folderFor = (role: Role): string => `images/${(images.find((one) => one.role === role) ?? images[0]).role}`;
    return [
      ...images.map((one): TextFile => [`labels/${one.role}/${stem(one)}.txt`, writeYolo(one, classes, shape)]),
      ['data.yaml', writeDataYaml(classes, { train: folderFor('train'), val: folderFor('test') })],
    ];
  },
});

export const setLayouts = {
  voc: {
    extension: '.jpg',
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
  yolo: yoloLayout('upright'),
  'yolo-obb': yoloLayout('oriented'),
  dota: {
    extension: '.png',
    imageFolder: (role) => `${role}/images`,
    documents: (images) => images.map((image) => [`${image.role}/labelTxt/${stem(image)}.txt`, writeDota(image)]),
  },
} satisfies Record<string, SetLayout>;

/** Gives each source a plain stem that no other has on any file system, since a set has one text file for each stem. */
export function stemNamer(): (source: string) => string {
  const taken = new Set<string>();
  const lastNumbers = new Map<string, number>();
  return (source) => {
    const plain = parse(source)
      .name.normalize('NFC')
      .replace(/[^\p{L}\p{N}-]/gu, '_')
      .slice(0, 60)
      .toWellFormed();
    // Its text file would be taken for a list of classes, or for a read-me.
    const isReserved = CLASS_LIST.test(`${plain}.txt`) || isPaperwork(`${plain}.txt`);
    let [name, number] = [isReserved ? `image-${plain}` : plain, lastNumbers.get(plain) ?? 1];
    const base = name;
    while (taken.has(name.toLowerCase())) name = `${base}-${++number}`;
    taken.add(name.toLowerCase());
    lastNumbers.set(plain, number);
    return name;
  };
}

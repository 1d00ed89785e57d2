// Tells what each text file of a data set is, and reads it.
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname } from 'node:path';
import type { Role } from '../../../src-preload/shared/terms.ts';
import { messageOf, UserError } from '../../errors.ts';
import { isNumber, linesOf, type Annotations } from '../annotations/annotation.ts';
import { readCoco, readCocoResults, type Catalogue, type Results } from '../annotations/coco.ts';
import { readCvat } from '../annotations/cvat.ts';
import { isDota, readDota } from '../annotations/dota.ts';
import { readLabelMe } from '../annotations/labelme.ts';
import { readCsv, readGeoJson } from '../annotations/table.ts';
import { readVoc } from '../annotations/voc.ts';
import { readClassList, readDataYaml, readYolo, type DataFile } from '../annotations/yolo.ts';
import { decodeText } from '../formats/text.ts';
import type { Layout } from './layout.ts';
import { CLASS_LIST, IMAGE_FILE, isInLabelFolder, isYaml, roleNamedIn, roleOf, stemOf } from './names.ts';

/** Such a file takes about ten times its size in memory while it is read. */
const MAX_DOCUMENT_MB = 128;

/** From set/train/labels up to set. */
const CLASS_LIST_LEVELS = 3;

/** Where an image is labelled in several formats, the one that says most is read: the first of these. */
export const FORMATS = ['cvat', 'labelme', 'voc', 'coco', 'dota', 'yolo', 'table'] as const;
export type Format = (typeof FORMATS)[number];

export interface Annotated extends Annotations {
  kind: 'annotations';
  format: Format;
  catalogue?: Catalogue;
  /** It is empty or says little, and so is a note on its image unless that lies in an annotated set. */
  isDoubtful?: boolean;
}

export type Document =
  | Annotated
  | ({ kind: 'results' } & Results)
  /** Annotations that cannot be read, with the names of the images that they mention. */
  | { kind: 'unread'; reason: string; mentions: string[] }
  /** A list of the images that have a role, as in VOC's ImageSets. */
  | { kind: 'split'; role: Role; names: string[] }
  | { kind: 'data-file'; data: DataFile }
  /** Part of a data set or of an image, with nothing to import. */
  | { kind: 'companion' }
  | { kind: 'foreign' };

/** By extension. Each returns nothing for a file of another kind. */
const READERS: Partial<Record<string, [Format, (text: string) => Annotations | undefined][]>> = {
  '.xml': [
    ['voc', readVoc],
    ['cvat', readCvat],
  ],
  '.json': [
    ['table', readGeoJson],
    ['labelme', readLabelMe],
    ['coco', readCoco],
  ],
  '.geojson': [['table', readGeoJson]],
  '.csv': [['table', readCsv]],
};

/** What other tools' annotations have, and a sensor's metadata has not. */
const SIGNS_OF_ANNOTATIONS =
  /"(objects|regions|annotations?|rectanglelabels|b?boxes|bndbox|category_id|x_?min)"\s*:|<(hrsc_)?(objects?|bndbox)[\s>]/i;

const UNKNOWN_FORMAT =
  'its annotations are in none of the formats that are read: Pascal VOC, COCO, YOLO, DOTA, CVAT, LabelMe, or a CSV of boxes';

export async function readText(path: string): Promise<string> {
  const file = await stat(path);
  if (!file.isFile()) throw new UserError('it is not a file');
  if (file.size > MAX_DOCUMENT_MB * 2 ** 20)
    throw new UserError(`an annotation file may have at most ${MAX_DOCUMENT_MB} MB`);
  return decodeText(await readFile(path));
}

/** The images in a list. A class's number may follow each. */
export const namesListedIn = (text: string): string[] =>
  linesOf(text).map(({ line }) => line.replace(/(?<=\.[a-z]{3,4})[ \t,]\d+$/i, ''));

const mentionsIn = (text: string): string[] => [
  ...new Set(text.split(/["'<>,;\t\r\n]/).filter((word) => word.length < 1000 && IMAGE_FILE.test(word))),
];

/** A line that is mostly numbers, and has enough of them for a box. Prose beside an image is a caption or metadata. */
function isLikeBox(line: string): boolean {
  const fields = line.slice(0, 300).match(/[^\s,;"()[\]]+/g) ?? [];
  const numbers = fields.filter(isNumber).length;
  return numbers >= 4 && 2 * numbers > fields.length && !/[:=]/.test(line);
}

export class DocumentReader {
  readonly #layout: Layout;
  readonly #dataFiles = new Map<string, Promise<DataFile | undefined>>();
  /** By the folder of the set that each describes, for those that may lie elsewhere. */
  readonly #givenDataFiles: Map<string, DataFile>;

  constructor(layout: Layout, givenDataFiles: Map<string, DataFile>) {
    this.#layout = layout;
    this.#givenDataFiles = givenDataFiles;
  }

  /** `hasNamesake` says that an image of the same name is at hand. */
  async read(path: string, hasNamesake: boolean): Promise<Document> {
    if (CLASS_LIST.test(basename(path)) && !isYaml(path)) return { kind: 'companion' };
    const text = await readText(path);
    try {
      if (isYaml(path)) {
        const data = readDataYaml(text);
        return data ? { kind: 'data-file', data } : { kind: 'companion' };
      }
      const readers = READERS[extname(path).toLowerCase()];
      const document = readers ? readStructured(text, readers) : await this.#readLines(path, text, hasNamesake);
      if (document) return document;
      if (hasNamesake && isInLabelFolder(path)) throw new UserError(UNKNOWN_FORMAT);
      return { kind: hasNamesake ? 'companion' : 'foreign' };
    } catch (error) {
      if (error instanceof UserError) return { kind: 'unread', reason: error.message, mentions: mentionsIn(text) };
      throw error;
    }
  }

  async #readLines(path: string, text: string, hasNamesake: boolean): Promise<Document | undefined> {
    const lines = linesOf(text).map(({ line }) => line);
    if (!hasNamesake) {
      const names = namesListedIn(text);
      const listsImages = names.length > 0 && names.every((name) => IMAGE_FILE.test(name));
      const role = roleOf(stemOf(path)) ?? (listsImages ? roleNamedIn(path) : undefined);
      if (role) return { kind: 'split', role, names };
      if (listsImages || /[\\/]ImageSets[\\/]/i.test(path)) return { kind: 'companion' };
    }
    if (isDota(text)) return { kind: 'annotations', format: 'dota', ...readDota(text) };
    const isDoubtful = !lines.some(isLikeBox);
    if (isDoubtful && !(hasNamesake && lines.every((line) => /^(#|"?-?\d)/.test(line)))) return undefined;
    const annotations = readYolo(text, await this.#dataFileFor(dirname(path)));
    if (hasNamesake || annotations.records[0].objects.length > 0)
      return { kind: 'annotations', format: 'yolo', isDoubtful, ...annotations };
    const mentions = mentionsIn(text.replaceAll(' ', ','));
    return mentions.length > 0 ? { kind: 'unread', reason: UNKNOWN_FORMAT, mentions } : undefined;
  }

  /** The nearest list of classes, at or above a folder. */
  #dataFileFor(folder: string, levels = CLASS_LIST_LEVELS): Promise<DataFile | undefined> {
    const find = async (): Promise<DataFile | undefined> => {
      let found = this.#givenDataFiles.get(folder);
      const lists = (await this.#layout.list(folder)).documents.filter((path) => CLASS_LIST.test(basename(path)));
      // YAML can hold any name, so it is the better witness where there are both.
      for (const path of lists.sort((a, b) => Number(isYaml(b)) - Number(isYaml(a)))) {
        if (found?.classes) return found;
        const data = await readText(path)
          .then(isYaml(path) ? readDataYaml : readClassList)
          .catch((error: unknown) =>
            Promise.reject(new UserError(`its classes are in ${basename(path)}, where ${messageOf(error)}`)),
          );
        found = data ? { ...found, ...data } : found;
      }
      // labelImg leaves a classes.txt among the labels, below the data.yaml that tells of keypoints.
      const above = levels > 1 ? this.#dataFileFor(dirname(folder), levels - 1) : undefined;
      if (!found) return above;
      const outer = await above?.catch(() => undefined);
      return {
        classes: found.classes ?? outer?.classes,
        keypointFields: found.keypointFields ?? outer?.keypointFields,
      };
    };
    const key = `${levels} ${folder}`;
    const data = this.#dataFiles.get(key) ?? find();
    this.#dataFiles.set(key, data);
    return data;
  }
}

function readStructured(text: string, readers: NonNullable<(typeof READERS)[string]>): Document | undefined {
  const results = readCocoResults(text);
  if (results) return { kind: 'results', ...results };
  for (const [format, read] of readers) {
    const annotations = read(text);
    if (annotations) return { kind: 'annotations', format, ...annotations };
  }
  if (text.trim() === '') throw new UserError('the file is empty');
  if (SIGNS_OF_ANNOTATIONS.test(text)) throw new UserError(UNKNOWN_FORMAT);
  return undefined;
}

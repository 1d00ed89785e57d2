// Tells what each text file of a data set is, and reads it.
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Role } from '../../../src-preload/shared/terms.ts';
import { messageOf, UserError } from '../../errors.ts';
import { linesOf, type Annotations } from '../annotations/annotation.ts';
import { readCoco } from '../annotations/coco.ts';
import { isDota, readDota } from '../annotations/dota.ts';
import { readVoc } from '../annotations/voc.ts';
import { readPlainClasses, readYamlClasses, readYolo, type ClassList } from '../annotations/yolo.ts';
import type { Layout } from './layout.ts';
import { CLASS_LIST, roleOf, stemOf } from './names.ts';

/** Such a file takes about ten times its size in memory while it is read. */
const MAX_DOCUMENT_MB = 128;

/** From set/train/labels up to set. */
const CLASS_LIST_LEVELS = 3;

export type Format = 'voc' | 'coco' | 'dota' | 'yolo';

export type Document =
  | ({ kind: 'annotations'; format: Format } & Annotations)
  /** A list of the images that have a role, as in VOC's ImageSets. */
  | { kind: 'split'; role: Role; stems: string[] }
  /** Part of a data set or of an image, with nothing to import. */
  | { kind: 'companion' }
  | { kind: 'foreign' };

async function readText(path: string): Promise<string> {
  const file = await stat(path);
  if (!file.isFile()) throw new UserError('it is not a file');
  if (file.size > MAX_DOCUMENT_MB * 2 ** 20)
    throw new UserError(`an annotation file may have at most ${MAX_DOCUMENT_MB} MB`);
  return legacyHookDecode(await readFile(path));
}

export class DocumentReader {
  readonly #layout: Layout;
  readonly #classLists = new Map<string, Promise<ClassList | undefined>>();

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  /** `hasNamesake` says that an image of the same name is at hand. */
  async read(path: string, hasNamesake: boolean): Promise<Document> {
    if (CLASS_LIST.test(basename(path))) return { kind: 'companion' };
    const text = await readText(path);
    const extension = extname(path).toLowerCase();
    if (extension !== '.txt') {
      const [format, annotations] =
        extension === '.xml' ? (['voc', readVoc(text)] as const) : (['coco', readCoco(text)] as const);
      if (annotations) return { kind: 'annotations', format, ...annotations };
      if (text.includes('"shapes"')) throw new UserError('LabelMe annotations are not read: convert them to COCO');
      if (text.trim() === '') throw new UserError('the file is empty');
      return { kind: hasNamesake ? 'companion' : 'foreign' };
    }

    if (!hasNamesake) {
      const role = roleOf(stemOf(path));
      if (role) return { kind: 'split', role, stems: linesOf(text).map(({ line }) => listedStem(line)) };
      if (/[\\/]ImageSets[\\/]/i.test(path)) return { kind: 'companion' };
    }
    // Prose beside an image is a caption or metadata.
    if (/\S/.test(text) && !/^[^\S\r\n]*("?-?\d|imagesource|gsd)/im.test(text))
      return { kind: hasNamesake ? 'companion' : 'foreign' };
    if (isDota(text)) return { kind: 'annotations', format: 'dota', ...readDota(text) };
    const annotations = readYolo(text, await this.#classesFor(dirname(path)));
    const isYolo = hasNamesake || annotations.records[0].marks.length > 0;
    return isYolo ? { kind: 'annotations', format: 'yolo', ...annotations } : { kind: 'foreign' };
  }

  /** The nearest list of classes, at or above a folder. */
  #classesFor(folder: string, levels = CLASS_LIST_LEVELS): Promise<ClassList | undefined> {
    const find = async (): Promise<ClassList | undefined> => {
      const lists = (await this.#layout.list(folder)).documents.filter((path) => CLASS_LIST.test(basename(path)));
      // YAML can hold any name, so it is the better witness where there are both.
      for (const path of lists.sort((a, b) => Number(isYaml(b)) - Number(isYaml(a)))) {
        const classes = await readText(path)
          .then(isYaml(path) ? readYamlClasses : readPlainClasses)
          .catch((error: unknown) =>
            Promise.reject(new UserError(`its classes are in ${basename(path)}, where ${messageOf(error)}`)),
          );
        if (classes) return classes;
      }
      return levels > 1 ? this.#classesFor(dirname(folder), levels - 1) : undefined;
    };
    const key = `${levels} ${folder}`;
    const classes = this.#classLists.get(key) ?? find();
    this.#classLists.set(key, classes);
    return classes;
  }
}

const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);

/** VOC lists stems, which may have dots in them, and YOLO lists paths. */
function listedStem(line: string): string {
  const name = line.split(/[\\/]/).pop() ?? '';
  return stemOf(/\.(jpe?g|png|bmp|tiff?)$/i.test(name) ? name : `${name}.image`);
}

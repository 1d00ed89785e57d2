// Finds the image that each record of each annotation file is about.
import { basename, dirname, isAbsolute } from 'node:path';
import pMap from 'p-map';
import type { Role } from '../../../src-preload/shared/terms.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { messageOf, systemCauseOf, UserError } from '../../errors.ts';
import type { Annotations, ImageRecord } from '../annotations/annotation.ts';
import type { Catalogue, Results } from '../annotations/coco.ts';
import type { DataFile } from '../annotations/yolo.ts';
import { statsOf } from '../products/files.ts';
import { DocumentReader, type Annotated, type Document, type Format } from './documents.ts';
import { Layout, pickImage } from './layout.ts';
import {
  CLASS_LIST,
  IMAGE_FILE,
  isDocument,
  isInLabelFolder,
  isTable,
  keyOf,
  roleNamedIn,
  roleOf,
  stemOf,
} from './names.ts';
import { Splits } from './splits.ts';

/** More faults than this in one file are counted, not listed. */
export const MAX_FAULTS_LISTED = 20;

/** Enough files under way to hide a disk's or a network share's latency. */
export const CONCURRENCY = 16;

export interface Sources {
  /** Every file that the user gave, or that lies in a folder which they gave. */
  files: string[];
  /** The paths that they gave. */
  roots: Set<string>;
  dataFiles: Map<string, DataFile>;
  /** The scenes of the project, which detections may be about. */
  knownScenes: string[];
}

export interface Claim extends ImageRecord {
  document: string;
  /** Left out where the document could not be read. */
  format?: Format;
  role?: Role;
}

/** A document, and where its images may be. */
interface Setting {
  path: string;
  homes: string[];
  namesakes: string[];
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** A detector gives 000012.jpg the id 12. */
const looseStem = (stem: string): string => stem.replace(/^0+(?=\d+$)/, '');

export class Matcher {
  /** By the image's path. */
  readonly claims = new Map<string, Claim[]>();
  readonly faults = new Map<string, string[]>();
  /** The documents that are part of a data set. */
  readonly consumed = new Set<string>();
  readonly splits = new Splits();
  readonly #sources: Sources;
  readonly #given: Set<string>;
  readonly #layout = new Layout();
  readonly #reader: DocumentReader;
  readonly #catalogues = new Map<string, Catalogue>();
  /** The folders that hold annotations for certain. */
  readonly #annotatedFolders = new Set<string>();
  #byStem?: Map<string, string[]>[];

  constructor(sources: Sources) {
    this.#sources = sources;
    this.#given = new Set(sources.files);
    this.#reader = new DocumentReader(this.#layout, sources.dataFiles);
  }

  readonly fault = (document: string, reason: string): void => append(this.faults, document, reason);

  /** Reads the documents among the files, and those that lie beside the images among them. */
  async match(): Promise<void> {
    const { files } = this.#sources;
    const folders = new Set(files.filter((path) => !isDocument(path)).map((path) => dirname(path)));
    const nearby = await pMap(folders, (folder) => this.#layout.documentsFor(folder), { concurrency: CONCURRENCY });
    // A table is often an export that was saved beside its scenes, and so counts only where it is given.
    const documents = new Set([...files.filter(isDocument), ...nearby.flat().filter((path) => !isTable(path))]);

    // What these mean depends on the other documents.
    const later: [Setting, Document][] = [];
    for (const path of documents) {
      const homes = await this.#layout.homesFor(path);
      const setting = { path, homes, namesakes: await this.#layout.namesakesOf(homes, path) };
      if (setting.namesakes.length > 0 && !this.#isWanted(setting)) continue;
      await this.#guarded(setting, async () => {
        const document = await this.#reader.read(path, setting.namesakes.length > 0);
        const waits = document.kind === 'annotations' ? document.isDoubtful : /results|foreign/.test(document.kind);
        if (waits) later.push([setting, document]);
        else await this.#take(setting, document);
      });
    }
    for (const [setting, document] of later) await this.#guarded(setting, () => this.#take(setting, document));
  }

  /** A document that the user did not give counts only for what it says of the images that they did give. */
  #isWanted({ path, namesakes }: Setting, images = namesakes): boolean {
    return this.#given.has(path) || images.some((image) => this.#given.has(image));
  }

  async #guarded(setting: Setting, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      await this.#take(setting, { kind: 'unread', reason: systemCauseOf(error) ?? messageOf(error), mentions: [] });
    }
  }

  async #take(setting: Setting, document: Document): Promise<void> {
    const { path } = setting;
    switch (document.kind) {
      case 'foreign':
        if (!this.splits.has(path)) return;
        break;
      case 'split':
        this.splits.addList(path, document.role, document.names);
        break;
      case 'data-file':
        for (const fault of await this.splits.addDataFile(path, document.data)) {
          if (this.#given.has(path)) this.fault(path, fault);
        }
        break;
      case 'unread':
        await this.#takeUnread(setting, document.reason, document.mentions);
        break;
      case 'results':
        if (this.#given.has(path)) await this.#takeResults(setting, document);
        break;
      case 'annotations':
        if (!document.isDoubtful || (await this.#isInAnnotatedSet(path))) await this.#takeRecords(setting, document);
        break;
      case 'companion':
    }
    this.consumed.add(path);
  }

  async #isInAnnotatedSet(path: string): Promise<boolean> {
    const folder = dirname(path);
    if (isInLabelFolder(path) || this.#annotatedFolders.has(folder)) return true;
    return (await this.#layout.list(folder)).documents.some((other) => CLASS_LIST.test(basename(other)));
  }

  /** Its images are still scenes, and must not pass for chips of a class named after their folder. */
  async #takeUnread(setting: Setting, reason: string, mentions: string[]): Promise<void> {
    const { path, homes, namesakes } = setting;
    const images = [...namesakes];
    for (const name of mentions) images.push(...(await this.#layout.findImages(homes, name)));
    if (this.#isWanted(setting, images)) this.fault(path, reason);
    for (const image of images.filter((one) => this.#given.has(one)))
      append(this.claims, image, { document: path, objects: [] });
  }

  /** A list of results has only ids. The COCO file that it was made for says what they stand for. */
  async #takeResults(setting: Setting, results: Results): Promise<void> {
    const { path } = setting;
    for (const other of await this.#layout.documentsFor(dirname(path))) {
      if (other === path || !/\.json$/i.test(other) || this.consumed.has(other)) continue;
      const document = await this.#reader.read(other, false).catch(() => undefined);
      if (document?.kind === 'annotations' && document.catalogue) this.#catalogues.set(other, document.catalogue);
    }
    const ids = [...results.ownCatalogue.images.keys()];
    const holdsMost = ({ images }: Catalogue): boolean => 2 * ids.filter((id) => images.has(id)).length > ids.length;
    let fitting = [...this.#catalogues].filter(([, catalogue]) => holdsMost(catalogue));
    const preferences = [
      (other: string) => this.#sources.roots.has(other),
      (other: string) => ids.every((id) => this.#catalogues.get(other)!.images.has(id)),
      (other: string) => roleNamedIn(other) === roleNamedIn(path),
    ];
    for (const prefers of preferences) {
      if (fitting.some(([other]) => prefers(other))) fitting = fitting.filter(([other]) => prefers(other));
    }
    if (fitting.length > 1) {
      const names = fitting.map(([other]) => other).join(' or ');
      throw new UserError(`its image ids could be those of ${names}: give it with the one that it was made for`);
    }
    const [source, catalogue] = fitting.at(0) ?? [path, results.ownCatalogue];
    const { records, faults } = results.read(catalogue);
    const homes = await this.#layout.homesFor(source);
    const found = records.filter(({ objects }) => objects.length > 0);
    await this.#takeRecords({ path, homes, namesakes: [] }, { format: 'coco', records: found, faults });
  }

  async #takeRecords(
    { path, homes, namesakes }: Setting,
    { format, records, faults, catalogue }: Annotations & Pick<Annotated, 'format' | 'catalogue'>,
  ): Promise<void> {
    if (catalogue) this.#catalogues.set(path, catalogue);
    if (format === 'yolo' || format === 'dota') this.#annotatedFolders.add(dirname(path));
    const given = this.#given.has(path);
    // A file is often renamed with its image, which leaves the name inside it stale.
    const byOwnName = records.length === 1 && namesakes.length > 0;
    const role = byOwnName || format === 'table' ? undefined : roleNamedIn(path);
    const missing: string[] = [];
    let used = given;
    for (const record of records) {
      const candidates = byOwnName ? namesakes : await this.#imagesFor(record, { path, homes, namesakes }, format);
      const image = candidates.length > 0 ? pickImage(candidates, record.imageName) : undefined;
      if (!image) missing.push(record.imageName ?? 'of the same name');
      else if (given || this.#given.has(image)) {
        append(this.claims, image, { ...record, document: path, format, role: roleOf(record.subset ?? '') ?? role });
        used = true;
      }
    }
    if (used) for (const fault of faults) this.fault(path, fault);

    // A file that is mostly about absent images describes a larger collection, of which the user has a part.
    const found = records.length - missing.length;
    if (!given || missing.length === 0 || (found > 0 && missing.length > Math.max(found, MAX_FAULTS_LISTED))) return;
    const others = missing.length > 1 ? `, nor for ${counted(missing.length - 1, 'other')}` : '';
    this.fault(path, `no image was found for its record (${missing[0]})${others}`);
  }

  /** A record reaches outside its set only to an image that the user gave, or from a table that they gave by name. */
  async #imagesFor({ imageName, objects }: ImageRecord, { path, homes }: Setting, format: Format): Promise<string[]> {
    const isNamed = this.#sources.roots.has(path);
    if (imageName && format === 'table' && isAbsolute(imageName)) {
      const isKnown = this.#given.has(imageName) || this.#sources.knownScenes.includes(imageName);
      if ((isNamed || isKnown) && statsOf(imageName)) return [imageName];
    }
    const atHome = imageName ? await this.#layout.findImages(homes, imageName) : [];
    const areDetections = objects.length > 0 && objects.every(({ detection }) => detection);
    const isOfManyImages = ['coco', 'cvat', 'table'].includes(format);
    if (atHome.length > 0 || !(areDetections || (isNamed && isOfManyImages))) return atHome;

    // A detector writes into a folder of its own, so its images are among those that were given, or in the project.
    const { files, knownScenes } = this.#sources;
    this.#byStem ??= [files.filter((file) => !isDocument(file)), knownScenes].map((images) =>
      Map.groupBy(images, (image) => looseStem(stemOf(image))),
    );
    const name = imageName?.split(/[\\/]/).pop();
    const stem = looseStem(name ? keyOf(name.replace(IMAGE_FILE, '')) : stemOf(path));
    const pools = areDetections ? this.#byStem : this.#byStem.slice(0, 1);
    return pools.map((pool) => pool.get(stem)).find(Boolean) ?? [];
  }
}

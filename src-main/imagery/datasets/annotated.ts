// Brings annotations and their images together.
import { basename, dirname } from 'node:path';
import pMap from 'p-map';
import type { Box, Rejection, Role } from '../../../src-preload/shared/terms.ts';
import { messageOf, systemCauseOf } from '../../errors.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { rounded, type ImageRecord, type LabelledBox, type Mark, type Size } from '../annotations/annotation.ts';
import { AS_STORED, openRaster } from '../open.ts';
import { DocumentReader, type Document, type Format } from './documents.ts';
import { Layout, pickImage } from './layout.ts';
import { isDocument, roleOf, stemOf, wordsOf } from './names.ts';

/** Where a set comes in several formats, the one that says most is read. */
const PREFERENCE: Format[] = ['voc', 'coco', 'dota', 'yolo'];

/** More faults than this in one file are counted, not listed. */
const MAX_FAULTS_LISTED = 20;

/** Enough files under way to hide a disk's or a network share's latency. */
const CONCURRENCY = 16;

interface Claim extends ImageRecord {
  document: string;
  format: Format;
}

export interface AnnotatedScenes {
  /** By the image's path. An image is here even if the user gave only its annotation file. */
  scenes: Map<string, { objects: LabelledBox[]; role?: Role }>;
  /** The given text files that turned out to be part of a data set. */
  consumed: Set<string>;
  rejected: Rejection[];
}

/** Reads the annotation files among `files`, and those that lie beside the images among them. */
export async function findAnnotatedScenes(files: string[]): Promise<AnnotatedScenes> {
  const matcher = new Matcher(files);
  for (const document of await matcher.documents()) await matcher.take(document);

  const scenes = await pMap(
    matcher.claims,
    async ([image, claims]) => {
      const format = PREFERENCE.find((one) => claims.some((claim) => claim.format === one));
      const chosen = claims.filter((claim) => claim.format === format);
      const roles = [...claims.map(matcher.roleOfClaim), ...(matcher.listedRoles.get(stemOf(image)) ?? [])];
      // An image that is on both sides must not be trained on.
      const role = (['test', 'train'] as const).find((one) => roles.includes(one));
      return [image, { objects: await objectsOn(image, chosen, matcher.fault), role }] as const;
    },
    { concurrency: CONCURRENCY },
  );
  const rejected = [...matcher.faults].flatMap(([path, faults]) => {
    const more = faults.length - MAX_FAULTS_LISTED;
    const reasons = [
      ...faults.slice(0, MAX_FAULTS_LISTED),
      ...(more > 0 ? [`and ${counted(more, 'more fault')}`] : []),
    ];
    return reasons.map((reason) => ({ path, reason }));
  });
  return { scenes: new Map(scenes), consumed: matcher.consumed, rejected };
}

class Matcher {
  readonly claims = new Map<string, Claim[]>();
  readonly listedRoles = new Map<string, Role[]>();
  readonly faults = new Map<string, string[]>();
  readonly consumed = new Set<string>();
  readonly #given: Set<string>;
  readonly #layout = new Layout();
  readonly #reader = new DocumentReader(this.#layout);
  readonly #namedForRole = new Map<string, Role | undefined>();

  constructor(files: string[]) {
    this.#given = new Set(files);
  }

  readonly fault = (document: string, reason: string): void => append(this.faults, document, reason);
  readonly roleOfClaim = ({ document }: Claim): Role | undefined => this.#namedForRole.get(document);

  async documents(): Promise<Set<string>> {
    const files = [...this.#given];
    const folders = new Set(files.filter((path) => !isDocument(path)).map((path) => dirname(path)));
    const nearby = await pMap(folders, (folder) => this.#layout.documentsFor(folder), { concurrency: CONCURRENCY });
    return new Set([...files.filter(isDocument), ...nearby.flat()]);
  }

  /** A document that the user did not give counts only for what it says of the images that they did give. */
  async take(path: string): Promise<void> {
    const given = this.#given.has(path);
    const homes = await this.#layout.homesFor(path);
    const namesakes = await this.#layout.namesakesOf(homes, path);
    const wanted = given || namesakes.some((image) => this.#given.has(image));
    if (!wanted && namesakes.length > 0) return;
    try {
      const document = await this.#reader.read(path, namesakes.length > 0);
      if (document.kind === 'foreign') return;
      if (document.kind === 'split') for (const stem of document.stems) append(this.listedRoles, stem, document.role);
      if (document.kind === 'annotations') await this.#match(path, document, homes, namesakes);
    } catch (error) {
      if (wanted) this.fault(path, systemCauseOf(error) ?? messageOf(error));
      // Its image is still a scene, and must not pass for a chip of a class named after its folder.
      for (const image of namesakes) append(this.claims, image, { document: path, format: 'yolo', marks: [] });
    }
    this.consumed.add(path);
  }

  async #match(
    path: string,
    { format, records, faults }: Document & { kind: 'annotations' },
    homes: string[],
    namesakes: string[],
  ): Promise<void> {
    const given = this.#given.has(path);
    // A file is often renamed with its image, which leaves the name inside it stale.
    const byOwnName = records.length === 1 && namesakes.length > 0;
    if (!byOwnName) this.#namedForRole.set(path, wordsOf(path).map(roleOf).findLast(Boolean));
    const missing: string[] = [];
    let used = given;
    for (const record of records) {
      const { imageName } = record;
      const image = byOwnName
        ? pickImage(namesakes, imageName)
        : imageName && (await this.#layout.findImage(homes, imageName));
      if (!image) missing.push(imageName ?? 'of the same name');
      else if (given || this.#given.has(image)) {
        append(this.claims, image, { ...record, document: path, format });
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
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** The objects of an image, in pixels, clipped to it, and once each. */
async function objectsOn(image: string, claims: Claim[], fault: Matcher['fault']): Promise<LabelledBox[]> {
  if (claims.every(({ marks }) => marks.length === 0)) return [];
  // An image that cannot be opened stays in the plan, and is rejected with its cause when it is read.
  const raster = await openRaster(image, AS_STORED).catch(() => undefined);
  if (!raster) return [];
  await raster.close();

  const size: Size = raster.info;
  const objects = new Map<string, LabelledBox>();
  for (const { document, declaredSize, marks } of claims) {
    if (declaredSize && isResized(declaredSize, size)) {
      const sizes = `${declaredSize.width} × ${declaredSize.height} pixels, but ${basename(image)} has ${size.width} × ${size.height}`;
      fault(document, `its boxes were drawn on ${sizes}`);
      continue;
    }
    for (const mark of marks) {
      const object = { label: mark.label, box: clipped(mark, size) };
      const [x0, y0, x1, y1] = object.box;
      if (x1 > x0 && y1 > y0) objects.set(JSON.stringify(object), object);
      else fault(document, `${mark.place}: the box covers no part of ${basename(image)}`);
    }
  }
  return [...objects.values()];
}

/** Tools write 0 for a size that they do not know, and some exchange width and height. Neither moves the boxes. */
function isResized(declared: Size, actual: Size): boolean {
  const near = (width: number, height: number): boolean =>
    Math.abs(width - actual.width) <= 1 && Math.abs(height - actual.height) <= 1;
  return (
    declared.width > 0 &&
    declared.height > 0 &&
    !near(declared.width, declared.height) &&
    !near(declared.height, declared.width)
  );
}

function clipped({ box, relative }: Mark, { width, height }: Size): Box {
  return box.map((edge, index) => {
    const extent = index % 2 === 0 ? width : height;
    return rounded(Math.min(Math.max(relative ? edge * extent : edge, 0), extent), 6);
  }) as Box;
}

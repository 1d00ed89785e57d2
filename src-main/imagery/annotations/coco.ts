// COCO: one JSON file for many images, with boxes as x, y, width and height. A detector's results are a bare list.
import * as z from 'zod';
import { areaOf, cornersOf } from '../../../src-preload/shared/oriented-box.ts';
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
import { causeOf, Id, parseJson, shaped } from './json.ts';

const CocoImage = z.object({
  id: Id,
  file_name: z.string(),
  width: z.coerce.number().catch(0),
  height: z.coerce.number().catch(0),
});
const Category = z.object({ id: Id, name: Id });
const Coordinates = z.array(z.number());
const CocoObject = z.object({
  image_id: Id,
  category_id: Id,
  bbox: z.array(z.unknown()).nullish(),
  /** A mask's run lengths give no outline. */
  segmentation: z.union([z.array(Coordinates), Coordinates]).catch([]),
  iscrowd: z.unknown().optional(),
  score: z.unknown().optional(),
  /** CVAT's. */
  attributes: z.object({ rotation: z.unknown().optional() }).optional().catch(undefined),
  /** Ultralytics's, for an oriented box. */
  poly: Coordinates.optional().catch(undefined),
});
const CocoFile = z.object({
  images: z.array(z.unknown()),
  categories: z.array(Category).default([]),
  annotations: z.array(z.unknown()).default([]),
});
const Result = z.object({ image_id: Id, file_name: z.string().optional() });

/** What the ids in a COCO file stand for. */
export interface Catalogue {
  images: Map<string, Omit<ImageRecord, 'objects'>>;
  /** Left out, a class is named by its number. */
  categories?: Map<string, string>;
}

export interface Results {
  /** Its ids, each taken for the stem of an image's name. */
  ownCatalogue: Catalogue;
  read(catalogue: Catalogue): Annotations;
}

function shapeOf({ bbox, segmentation, poly, attributes }: z.infer<typeof CocoObject>): Shape {
  const coordinates = poly ?? segmentation.flat();
  const outline = coordinates.length >= 6 && coordinates.length % 2 === 0 ? pointsOf(coordinates, '') : undefined;
  if (outline && !bbox?.length) return { outline };
  if (bbox?.length !== 4) throw new UserError('bbox must be four numbers');
  const [x, y, width, height] = bbox.map((value) => numberOf(value, 'a value of bbox'));
  return { outline, ...turnedShape([x, y, x + width, y + height], attributes?.rotation) };
}

function readEntries(entries: unknown[], { images, categories }: Catalogue, areResults: boolean): Annotations {
  const faults: string[] = [];
  // Among scores, one that is NaN still belongs to a detection.
  const hasScores = entries.some((entry) => typeof (entry as { score?: unknown } | null)?.score === 'number');
  const records = new Map([...images].map(([id, image]): [string, ImageRecord] => [id, { ...image, objects: [] }]));
  for (const [index, entry] of entries.entries()) {
    const { data, error } = CocoObject.safeParse(entry);
    const record = data && records.get(data.image_id);
    // A crowd is a region with many objects in it, and would make a false example of one. CVAT calls any mask a crowd.
    if (record && Number(data.iscrowd) === 1 && !data.attributes) {
      record.isPartial = true;
      continue;
    }
    const objects = readObject(`annotation ${index + 1}`, faults, () => {
      if (error) throw new UserError(causeOf(error));
      if (!record) throw new UserError(`no image has the id ${data.image_id}`);
      const label = categories ? categories.get(data.category_id) : data.category_id;
      if (label === undefined) throw new UserError(`no category has the id ${data.category_id}`);
      const detection = detectionOf(data.score) ?? (areResults || (hasScores && 'score' in data) ? {} : undefined);
      return { label, ...shapeOf(data), detection };
    });
    record?.objects.push(...objects);
  }
  return { records: [...records.values()], faults };
}

/** Returns nothing for JSON of another kind. */
export function readCoco(text: string): (Annotations & { catalogue: Catalogue }) | undefined {
  if (!/^\s*\{/.test(text) || !/"(images|annotations)"\s*:\s*\[/.test(text)) return;
  const file = shaped(CocoFile, parseJson(text), 'it is not COCO: ');
  const imageFaults: string[] = [];
  const images: Catalogue['images'] = new Map();
  for (const [index, entry] of file.images.entries()) {
    const { data, error } = CocoImage.safeParse(entry);
    if (error) imageFaults.push(`image ${index + 1}: ${causeOf(error)}`);
    else if (images.has(data.id) && images.get(data.id)?.imageName !== data.file_name)
      throw new UserError(`two images have the id ${data.id}, so their objects cannot be told apart`);
    else images.set(data.id, { imageName: data.file_name, declaredSize: { width: data.width, height: data.height } });
  }
  const catalogue = { images, categories: new Map(file.categories.map(({ id, name }) => [id, name])) };
  const { records, faults } = readEntries(file.annotations, catalogue, false);

  // Some converters give every object that a person labelled a score of 1.
  const objects = records.flatMap((record) => record.objects);
  if (objects.every(({ detection }) => !detection || detection.score === 1))
    for (const object of objects) object.detection = undefined;
  return { records, faults: [...imageFaults, ...faults], catalogue };
}

/** Returns nothing for JSON of another kind. */
export function readCocoResults(text: string): Results | undefined {
  if (!/^\s*\[/.test(text) || !text.includes('"image_id"') || !text.includes('"category_id"')) return;
  const entries = parseJson(text) as unknown[];
  const named = entries.flatMap((entry) => Result.safeParse(entry).data ?? []);
  const images = new Map(named.map(({ image_id: id, file_name: name }) => [id, { imageName: name ?? id }]));
  return { ownCatalogue: { images }, read: (catalogue) => readEntries(entries, catalogue, true) };
}

/** An oriented box is the object's outline. */
export function writeCoco(images: AnnotatedImage[], classes: string[]): string {
  const objects = images.flatMap(({ objects }, index) => objects.map((object) => ({ ...object, imageId: index + 1 })));
  const text = JSON.stringify({
    info: {},
    licenses: [],
    images: images.map(({ name, width, height }, index) => ({ id: index + 1, file_name: name, width, height })),
    categories: classes.map((name, index) => ({ id: index + 1, name })),
    annotations: objects.map(({ imageId, label, box, corners = cornersOf(box) }, index) => ({
      id: index + 1,
      image_id: imageId,
      category_id: classes.indexOf(label) + 1,
      bbox: [box[0], box[1], box[2] - box[0], box[3] - box[1]].map((value) => rounded(value)),
      segmentation: [corners.flat().map((value) => rounded(value))],
      area: rounded(areaOf(corners)),
      iscrowd: 0,
    })),
  });
  // pycocotools opens the file in the system's encoding.
  return text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

// COCO: one JSON file for many images, with boxes as x, y, width and height.
import * as z from 'zod';
import { messageOf, UserError } from '../../errors.ts';
import {
  boxAround,
  numberOf,
  readMark,
  rounded,
  type AnnotatedImage,
  type Annotations,
  type ImageRecord,
} from './annotation.ts';

/** Tools disagree on whether an id is a number or a string, even within one file. */
const Id = z.union([z.string(), z.number()]).transform(String);
const CocoImage = z.object({
  id: Id,
  file_name: z.string(),
  width: z.coerce.number().catch(0),
  height: z.coerce.number().catch(0),
});
const Category = z.object({ id: Id, name: Id });
const CocoObject = z.object({
  image_id: Id,
  category_id: Id,
  bbox: z.array(z.unknown()).nullish(),
  segmentation: z.array(z.array(z.number())).catch([]),
  iscrowd: z.unknown().optional(),
});
const CocoFile = z.object({
  images: z.array(z.unknown()),
  categories: z.array(Category).default([]),
  annotations: z.array(z.unknown()).default([]),
});

function causeOf({ issues: [issue] }: z.ZodError): string {
  return issue.path.length > 0 ? `${issue.path.join('.')} is missing or of the wrong kind` : 'it is not an object';
}

/** Returns nothing for JSON of another kind. */
export function readCoco(text: string): Annotations | undefined {
  if (!/"(images|annotations)"\s*:\s*\[/.test(text)) return;
  const file = CocoFile.safeParse(parseJson(text));
  if (!file.success) throw new UserError(`it is not COCO: ${causeOf(file.error)}`);

  const faults: string[] = [];
  const records = new Map<string, ImageRecord>();
  for (const [index, entry] of file.data.images.entries()) {
    const { data, error } = CocoImage.safeParse(entry);
    if (error) faults.push(`image ${index + 1}: ${causeOf(error)}`);
    else if (records.has(data.id) && records.get(data.id)?.imageName !== data.file_name) {
      throw new UserError(`two images have the id ${data.id}, so their objects cannot be told apart`);
    } else
      records.set(data.id, {
        imageName: data.file_name,
        declaredSize: { width: data.width, height: data.height },
        marks: [],
      });
  }

  const names = new Map(file.data.categories.map(({ id, name }) => [id, name]));
  for (const [index, entry] of file.data.annotations.entries()) {
    const { data, error } = CocoObject.safeParse(entry);
    // A crowd is a region with many objects in it, and would make a false example of one.
    if (Number(data?.iscrowd) === 1) continue;
    const record = data && records.get(data.image_id);
    const marks = readMark(`annotation ${index + 1}`, faults, () => {
      if (error) throw new UserError(causeOf(error));
      if (!record) throw new UserError(`no image has the id ${data.image_id}`);
      const label = names.get(data.category_id);
      if (label === undefined) throw new UserError(`no category has the id ${data.category_id}`);
      if (!data.bbox?.length && data.segmentation.length > 0)
        return { label, box: boxAround(data.segmentation.flat()) };
      if (data.bbox?.length !== 4) throw new UserError('bbox must be four numbers');
      const [x, y, width, height] = data.bbox.map((value) => numberOf(value, 'a value of bbox'));
      return { label, box: boxAround([x, y, x + width, y + height]) };
    });
    record?.marks.push(...marks);
  }
  return { records: [...records.values()], faults };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`the JSON is broken: ${messageOf(error)}`);
  }
}

export function writeCoco(images: AnnotatedImage[], classes: string[]): string {
  const objects = images.flatMap(({ objects }, index) => objects.map((object) => ({ ...object, imageId: index + 1 })));
  return JSON.stringify({
    info: {},
    images: images.map(({ name, width, height }, index) => ({ id: index + 1, file_name: name, width, height })),
    categories: classes.map((name, index) => ({ id: index + 1, name })),
    annotations: objects.map(({ imageId, label, box: [x0, y0, x1, y1] }, index) => ({
      id: index + 1,
      image_id: imageId,
      category_id: classes.indexOf(label) + 1,
      bbox: [x0, y0, x1 - x0, y1 - y0].map((value) => rounded(value)),
      area: rounded((x1 - x0) * (y1 - y0)),
      iscrowd: 0,
    })),
  });
}

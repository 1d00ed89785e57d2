// LabelMe and X-AnyLabeling: a JSON file for each image, with shapes as points in pixel edges.
import * as z from 'zod';
import { boxAround } from '../../../src-preload/shared/oriented-box.ts';
import { UserError } from '../../errors.ts';
import { detectionOf, pointsOf, readObject, type Annotations, type Shape } from './annotation.ts';
import { Id, parseJson, shaped } from './json.ts';

const LabelMeFile = z.object({
  shapes: z.array(z.unknown()),
  imagePath: z.string().nullish(),
  imageWidth: z.number().catch(0),
  imageHeight: z.number().catch(0),
});
const LabelMeShape = z.object({
  label: Id,
  points: z.array(z.tuple([z.unknown(), z.unknown()])).min(2),
  shape_type: z.string().nullish(),
  score: z.unknown().optional(),
});

/** A point in a group is a keypoint of the object that the group's other shape outlines. */
const Keypoint = z.object({ shape_type: z.literal('point'), group_id: z.number() });
const WithoutArea = z.object({ shape_type: z.enum(['point', 'points', 'line', 'linestrip']) });

function shapeOf({ shape_type: kind, points: pairs }: z.infer<typeof LabelMeShape>): Shape {
  const points = pointsOf(pairs.flat(), 'a value of points');
  if (kind === 'rectangle' || kind === 'mask') return { box: boxAround(points) };
  if (kind !== 'circle') return { outline: points };
  const [[x, y], [rimX, rimY]] = points;
  const radius = Math.hypot(rimX - x, rimY - y);
  return { box: [x - radius, y - radius, x + radius, y + radius] };
}

/** Returns nothing for JSON of another kind. */
export function readLabelMe(text: string): Annotations | undefined {
  if (!/"shapes"\s*:\s*\[/.test(text)) return;
  const file = shaped(LabelMeFile, parseJson(text), "it is not LabelMe's JSON: ");
  const faults: string[] = [];
  const objects = file.shapes.flatMap((entry, index) =>
    Keypoint.safeParse(entry).success
      ? []
      : readObject(`shape ${index + 1}`, faults, () => {
          const kind = WithoutArea.safeParse(entry).data?.shape_type;
          if (kind) throw new UserError(`a ${kind} shape encloses nothing`);
          const shape = shaped(LabelMeShape, entry);
          return { label: shape.label, ...shapeOf(shape), detection: detectionOf(shape.score) };
        }),
  );
  const declaredSize = { width: file.imageWidth, height: file.imageHeight };
  return { records: [{ imageName: file.imagePath ?? undefined, declaredSize, objects }], faults };
}

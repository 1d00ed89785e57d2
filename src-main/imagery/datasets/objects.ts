// Puts what annotation files say of an image on that image's pixels.
import { basename } from 'node:path';
import Flatbush from 'flatbush';
import { areaOf, boxAround, cornersOf, leastRectangle } from '../../../src-preload/shared/oriented-box.ts';
import type { Box, Corners, Point } from '../../../src-preload/shared/terms.ts';
import {
  rounded,
  type AnnotatedObject,
  type DetectedBox,
  type ImageRecord,
  type LabelledBox,
} from '../annotations/annotation.ts';
import { isQuarterTurn, orientationIn, uprightPoint } from '../formats/exif.ts';
import { AS_STORED, openRaster } from '../open.ts';
import type { Size } from '../pixels.ts';

export interface Placed {
  objects: LabelledBox[];
  detections: DetectedBox[];
  size?: Size;
}

/** Four corners that fill less of their least rectangle than this are an outline, and no box. */
const MIN_BOX_FILL = 0.8;

/** Corners that lie this near to the upright box's are those, but for rounding. */
const UPRIGHT_WITHIN_PX = 0.01;

const exact = (value: number): number => rounded(value, 6);

/** Nothing, where that box is upright. */
function orientedBoxOf(outline: Point[]): Corners | undefined {
  const least = leastRectangle(outline);
  const isBox = outline.length === 4 && areaOf(outline) >= MIN_BOX_FILL * areaOf(least);
  const corners = isBox ? outline : least;
  const upright = cornersOf(boxAround(corners));
  const isUpright = corners.every(([x, y]) => upright.some(([u, v]) => Math.hypot(x - u, y - v) < UPRIGHT_WITHIN_PX));
  return isUpright || areaOf(corners) === 0 ? undefined : (corners.map((corner) => corner.map(exact)) as Corners);
}

/** The upright box is clipped to the image. An oriented one would be none if it were. */
function place(
  { box, outline, relative }: AnnotatedObject,
  { width, height }: Size,
  toImage: (point: Point) => Point,
): Pick<LabelledBox, 'box' | 'corners'> {
  const inPixels = ([x, y]: Point): Point => (relative ? [x * width, y * height] : toImage([x, y]));
  const points = outline?.map(inPixels);
  const edges = boxAround(box ? cornersOf(box).map(inPixels) : points!);
  const clipped = edges.map((edge, index) => exact(Math.min(Math.max(edge, 0), index % 2 === 0 ? width : height)));
  const corners = points && orientedBoxOf(points);
  return { box: clipped as Box, ...(corners && { corners }) };
}

const isNear = (size: Size, width: number, height: number): boolean =>
  Math.abs(size.width - width) <= 1 && Math.abs(size.height - height) <= 1;

const centreOf = ([x0, y0, x1, y1]: Box): Box => [(x0 + x1) / 2, (y0 + y1) / 2, (x0 + x1) / 2, (y0 + y1) / 2];

/** An object has one record, and a person's counts. Two boxes are of one object where each holds the other's centre. */
function unlabelledAmong(detections: DetectedBox[], labels: LabelledBox[]): DetectedBox[] {
  if (labels.length === 0 || detections.length === 0) return detections;
  const index = new Flatbush(labels.length);
  for (const { box } of labels) index.add(...box);
  index.finish();
  return detections.filter(({ box }) =>
    index.search(...centreOf(box)).every((at) => {
      const [x, y] = centreOf(labels[at].box);
      return x < box[0] || x > box[2] || y < box[1] || y > box[3];
    }),
  );
}

/** The objects of an image, in its pixels and once each. */
export async function placeObjects(
  image: string,
  records: (ImageRecord & { document: string })[],
  fault: (document: string, reason: string) => void,
): Promise<Placed> {
  // An image that cannot be opened stays in the plan, and is rejected with its cause when it is read.
  const raster =
    records.some(({ objects }) => objects.length > 0) && (await openRaster(image, AS_STORED).catch(() => undefined));
  if (!raster) return { objects: [], detections: [] };
  await raster.close();

  const { width, height } = raster.info;
  const orientation = orientationIn(raster.info);
  const [labels, detections] = [new Map<string, LabelledBox>(), new Map<string, DetectedBox>()];
  for (const { document, declaredSize: declared, objects } of records) {
    // Tools write 0 for a size that they do not know, and some exchange width and height.
    const differs = declared && declared.width > 0 && declared.height > 0 && !isNear(declared, width, height);
    if (differs && !isNear(declared, height, width)) {
      const sizes = `${declared.width} × ${declared.height} pixels, but ${basename(image)} has ${width} × ${height}`;
      fault(document, `its boxes were drawn on ${sizes}`);
      continue;
    }
    // A tool that ignores EXIF gives that away by the size that it saw.
    const drawnAs = differs && isQuarterTurn(orientation) ? orientation : undefined;
    const toImage = (point: Point): Point => (drawnAs ? uprightPoint(point, drawnAs, raster.info) : point);
    for (const object of objects) {
      const { label, role, detection } = object;
      const placed = { label, ...place(object, raster.info, toImage) };
      const [x0, y0, x1, y1] = placed.box;
      const key = JSON.stringify(placed);
      if (!(x1 > x0 && y1 > y0)) fault(document, `${object.place}: the box covers no part of ${basename(image)}`);
      else if (detection) detections.set(key, { ...placed, ...detection });
      else labels.set(key, { ...placed, ...(role && { role }) });
    }
  }
  const objects = [...labels.values()];
  return { objects, detections: unlabelledAmong([...detections.values()], objects), size: { width, height } };
}

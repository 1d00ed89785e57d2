// The images of an exported set, as the tools that train on it can open them: 8 bits, upright, and of a size for memory.
import { constants, copyFileSync } from 'node:fs';
import { basename, dirname, extname, join, parse } from 'node:path';
import { bisectLeft, bisectRight, least, range, sort } from 'd3-array';
import { encode } from 'fast-png';
import { greyCurve } from '../../../src-preload/shared/display.ts';
import type { Box, Corners, ReadOptions, Rejection } from '../../../src-preload/shared/terms.ts';
import type { AnnotatedImage, LabelledBox } from '../annotations/annotation.ts';
import { wholeImage } from '../chip.ts';
import { tonesOf } from '../display/histogram.ts';
import { orientationIn } from '../formats/exif.ts';
import { openRaster, UnreadableImage } from '../open.ts';
import { amplitudeOf } from '../pixels.ts';
import { chipTagOf } from '../products/exported-chip.ts';
import { DISK, isIn } from '../products/files.ts';
import { bundleAt } from '../products/layout.ts';
import { CHIP_TAG } from '../products/product.ts';
import { PRODUCTS } from '../products/products.ts';
import type { Raster, Region } from '../raster.ts';
import { writeBytes } from './export-tasks.ts';

/** Pillow takes an image of a third more for an attack. */
const MAX_PIXELS = 2 ** 26;

/** What is read at a time. */
const STRIP_PIXELS = 2 ** 22;

const PICTURE_EXTENSIONS: Partial<Record<string, string>> = { jpeg: '.jpg', png: '.png', bmp: '.bmp' };

export interface SetImageRequest {
  path: string;
  options?: ReadOptions;
  objects: LabelledBox[];
  /** The path to write, without its extension. */
  stem: string;
  /** The one that the format's loaders take for granted. */
  extension?: string;
  keepOriginal?: boolean;
}

type Written = Omit<AnnotatedImage, 'role'>;

/** Copies an image with the sidecars that lie beside it, which take its new name. */
function copyImage(from: string, to: string): void {
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  for (const { sidecars } of PRODUCTS) {
    const [names = [], newNames = []] = [from, to].map((path) => sidecars?.(parse(path), DISK));
    for (const [index, name] of names.entries()) {
      const [sidecar, newName] = [join(dirname(from), name), newNames.at(index)];
      // One that is not named after its image would be taken for that of the set's other images too.
      if (newName?.startsWith(parse(to).name.split('_')[0]) && isIn(DISK, sidecar))
        copyFileSync(sidecar, join(dirname(to), newName));
    }
  }
}

/** Halves a region until its pieces are small enough, along lines that cross fewest boxes. Empty pieces are left out. */
export function piecesOf(
  region: Region,
  objects: LabelledBox[],
  maxPixels = MAX_PIXELS,
): { region: Region; objects: LabelledBox[] }[] {
  if (objects.length === 0) return [];
  if (region.width * region.height <= maxPixels) return [{ region, objects }];
  const [axis, start, side] =
    region.width > region.height ? ([0, 'x', 'width'] as const) : ([1, 'y', 'height'] as const);
  const [starts, ends] = [axis, axis + 2].map((edge) => sort(objects.map(({ box }) => box[edge])));
  const [middle, reach] = [region[start] + (region[side] >> 1), region[side] >> 2];
  const cost = (line: number): number =>
    bisectLeft(starts, line) - bisectRight(ends, line) + Math.abs(line - middle) / region[side];
  const line = least(range(middle - reach, middle + reach + 1), cost)!;
  const { before = [], after = [] } = Object.groupBy(objects, ({ box }) =>
    box[axis] + box[axis + 2] < 2 * line ? 'before' : 'after',
  );
  return [
    ...piecesOf({ ...region, [side]: line - region[start] }, before, maxPixels),
    ...piecesOf({ ...region, [start]: line, [side]: region[start] + region[side] - line }, after, maxPixels),
  ];
}

function within({ x, y, width, height }: Region, { label, box, corners }: LabelledBox): LabelledBox {
  const clipped = (edge: number, index: number): number =>
    index % 2 === 0 ? Math.min(Math.max(edge - x, 0), width) : Math.min(Math.max(edge - y, 0), height);
  return { label, box: box.map(clipped) as Box, corners: corners?.map(([u, v]) => [u - x, v - y]) as Corners };
}

/** Writes regions as PNG. Bytes stay as they are, and all else is remapped as the viewer first shows it. */
async function pictureWriter(
  raster: Raster,
  isBytes: boolean,
): Promise<(region: Region, path: string) => Promise<void>> {
  const { geometry, origins } = raster.info;
  const tones = isBytes ? undefined : await tonesOf(raster);
  const curve = tones && greyCurve(tones.stretches[tones.remap]);
  const tag = chipTagOf({ geometry: { ...geometry, scale: undefined }, origins: { ...origins, scale: undefined } });
  return async (region, path) => {
    const { width, height } = region;
    const grey = new Uint8ClampedArray(width * height);
    const rows = Math.ceil(STRIP_PIXELS / width);
    for (let top = 0; top < height; top += rows) {
      const strip = await raster.read({ ...region, y: region.y + top, height: Math.min(rows, height - top) });
      grey.set(curve ? amplitudeOf(strip, geometry.scale).map(curve) : strip.values, top * width);
    }
    const text = tag ? { [CHIP_TAG]: tag } : undefined;
    // Speckle hardly compresses, however long that is tried.
    writeBytes(path, encode({ width, height, data: grey, channels: 1, depth: 8, text }, { zlib: { level: 1 } }));
  };
}

async function write(raster: Raster, request: SetImageRequest): Promise<Written[] | Rejection> {
  const { path, options, objects, stem, extension, keepOriginal } = request;
  const { info } = raster;
  const whole = wholeImage(info);
  const written = (file: string, region: Region, some: LabelledBox[]): Written => ({
    ...{ name: basename(file), width: region.width, height: region.height },
    objects: some.map((object) => within(region, object)),
  });
  const copied = (file: string): Written[] => (copyImage(path, file), [written(file, whole, objects)]);
  const isProduct = bundleAt(path, DISK) ?? /\.zip$/i.exec(path);
  if (keepOriginal && isProduct)
    return { path, reason: 'it is a product of several files, which a set cannot hold as it is' };
  if (keepOriginal) return copied(stem + extname(path));

  const isBytes = (await raster.read({ ...whole, width: 1, height: 1 })).values instanceof Uint8Array;
  const own = PICTURE_EXTENSIONS[info.format];
  const isPlain = own && isBytes && !isProduct && !options?.band && orientationIn(info) === 1;
  if (isPlain && (extension ?? own) === own && info.width * info.height <= MAX_PIXELS) return copied(stem + own);

  const writePicture = await pictureWriter(raster, isBytes);
  const pieces: Written[] = [];
  for (const { region, objects: some } of piecesOf(whole, objects)) {
    const place = region.width * region.height < info.width * info.height ? `+${region.x}+${region.y}` : '';
    // VOC's loaders know no extension but .jpg, and go by the content. A real JPEG would change the pixels.
    const file = stem + place + (extension ?? '.png');
    await writePicture(region, file);
    pieces.push(written(file, region, some));
  }
  return pieces;
}

export async function writeSetImages(request: SetImageRequest): Promise<Written[] | Rejection> {
  try {
    const raster = await openRaster(request.path, request.options);
    return await write(raster, request).finally(() => raster.close());
  } catch (error) {
    if (error instanceof UnreadableImage) return { path: request.path, reason: error.reason };
    throw error;
  }
}

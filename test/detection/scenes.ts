// Scenes with known targets, and the scoring of what is found in them.
import { greatest, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Raster } from '../../src-main/imagery/raster.ts';
import { writeTiff16 } from '../support/image-writers.ts';

const rayleigh = (random) => Math.sqrt(-2 * Math.log(1 - random()));

/** Single-look speckle over a level that `levelAt` gives, with each of `boxes` ten times as bright. */
export function speckledScene(
  width,
  height,
  boxes,
  { seed = 1, levelAt = (() => 100) as (x: number, y: number) => number } = {},
) {
  const random = randomLcg(seed);
  const values = new Float32Array(width * height).map(
    (_, i) => levelAt(i % width, Math.floor(i / width)) * rayleigh(random),
  );
  for (const [x0, y0, x1, y1, gain = 10] of boxes) {
    for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) values[y * width + x] *= gain;
  }
  return { width, height, values };
}

/** The same as a 16-bit TIFF in strips. Returns the values that it holds. */
export function writeSpeckledScene(path, width, height, boxes, options = {}) {
  const values = new Uint16Array(speckledScene(width, height, boxes, options).values);
  writeTiff16(path, width, height, (y) => values.subarray(y * width, (y + 1) * width));
  return values;
}

/** Half the side of the square about a chip's centre in which a detection's centre counts as the vehicle. */
const VEHICLE_REACH = 20;

/**
 * Lays labelled 8-bit chips out in random order, one in each square of a grid. In squares smaller than the chips, they
 * are cropped at a random offset and butt against each other; in larger ones, they lie anywhere on speckle.
 */
export function mosaicOf(chips, square, seed = 1) {
  const random = randomLcg(seed);
  const columns = Math.ceil(Math.sqrt(chips.length));
  const [width, height] = [columns * square, Math.ceil(chips.length / columns) * square];
  const values = new Uint8Array(width * height).map(() => 12 * rayleigh(random));
  const offset = (side) => Math.round((square - side) / 2 + (random() - 0.5) * Math.max(square - side, 16));
  const objects = shuffler(random)([...chips]).map(({ chip, label }, index) => {
    const [left, top] = [(index % columns) * square, Math.floor(index / columns) * square];
    const [dx, dy] = [offset(chip.width), offset(chip.height)];
    for (let y = Math.max(dy, 0); y < Math.min(dy + chip.height, square); y++) {
      for (let x = Math.max(dx, 0); x < Math.min(dx + chip.width, square); x++) {
        values[(top + y) * width + left + x] = chip.values[(y - dy) * chip.width + x - dx];
      }
    }
    const [x, y] = [left + dx + chip.width / 2, top + dy + chip.height / 2];
    return { label, box: [x - VEHICLE_REACH, y - VEHICLE_REACH, x + VEHICLE_REACH, y + VEHICLE_REACH] };
  });
  return { width, height, values, objects };
}

const area = ([x0, y0, x1, y1]) => Math.max(x1 - x0, 0) * Math.max(y1 - y0, 0);

/** Intersection over union. */
export function overlap(a, b) {
  const shared = area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
  return shared / (area(a) + area(b) - shared);
}

/** Pairs objects one to one with the detections that are centred in their boxes and overlap them enough. */
export function matches(objects, detections, minOverlap = 0) {
  const free = new Set<(typeof detections)[number]>(detections);
  return objects.flatMap((object) => {
    const [x0, y0, x1, y1] = object.box;
    const centred = detections.filter((detection) => {
      const [x, y] = [(detection.box[0] + detection.box[2]) / 2, (detection.box[1] + detection.box[3]) / 2];
      return x >= x0 && x <= x1 && y >= y0 && y <= y1 && free.has(detection);
    });
    const detection = greatest(centred, ({ box }) => overlap(box, object.box));
    if (!detection || overlap(detection.box, object.box) < minOverlap) return [];
    free.delete(detection);
    return [{ object, detection }];
  });
}

/** Pixels in memory as a raster. */
export function rasterOf({ width, height, values, imaginary = undefined }, geometry = {}) {
  const cut = (samples, region) =>
    Float32Array.from(
      { length: region.width * region.height },
      (_, i) => samples[(region.y + Math.floor(i / region.width)) * width + region.x + (i % region.width)],
    );
  return {
    info: { width, height, geometry, complex: imaginary !== undefined, block: { width, height } },
    read: async (region) => ({
      ...region,
      values: cut(values, region),
      imaginary: imaginary && cut(imaginary, region),
    }),
  } as Raster;
}

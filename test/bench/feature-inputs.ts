// Generated imagery for the survey of features. Each writer is given a folder, and how many times the usual size to write.
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { speckledScene } from '../detection/scenes.ts';
import {
  capellaTags,
  CENTRE,
  sentinelFiles,
  TIE_POINTS,
  TIME,
  under,
  written,
  zipOf,
} from '../imagery/products/vendors.ts';
import { generatedChips, TARGET_NAMES } from '../support/generated-chips.ts';
import { writeChips, writePng } from '../support/image-writers.ts';
import { tiffOf } from '../support/tiff-writer.ts';

const [CHIP_PX, PLOT_PX, SPACING_M] = [64, 128, 0.25];
const SPECKLE = speckledScene(2048, 1024, [], { levelAt: () => 10 }).values.map((value) => Math.max(value, 1));
const VEHICLES = range(4).flatMap((target) =>
  generatedChips(target, 50, { seed: 7, aspectDeg: 180 }).map((chip) => ({ chip, target })),
);

/** Vehicles on speckle, in plots that depend on `place` alone. A tenth of them are left out, by `seed`. */
function yard(Samples, side: number, vehicles: number, place: number, seed: number) {
  const [layout, random] = [randomLcg(place), randomLcg(seed)];
  const values = new Samples(side * side);
  for (let y = 0; y < side; y++) {
    const from = Math.floor(random() * (SPECKLE.length - side));
    values.set(SPECKLE.subarray(from, from + side), y * side);
  }
  const across = Math.floor(side / PLOT_PX);
  const objects = range(vehicles).flatMap((index) => {
    const plot = Math.floor((index * across ** 2) / vehicles);
    const [x, y] = [plot % across, Math.floor(plot / across)].map(
      (at) => at * PLOT_PX + Math.floor(layout() * CHIP_PX),
    );
    const { chip, target } = VEHICLES[Math.floor(layout() * VEHICLES.length)];
    if (random() < 0.1) return [];
    for (let row = 0; row < CHIP_PX; row++)
      values.set(chip.values.subarray(row * CHIP_PX, (row + 1) * CHIP_PX), (y + row) * side + x);
    return { target, box: [x + 12, y + 12, x + CHIP_PX - 12, y + CHIP_PX - 12] };
  });
  return { width: side, height: side, values, objects };
}

const sideOf = (megapixels: number) => Math.round(1000 * Math.sqrt(megapixels));

export function writeClasses(folder: string, classes: number, chips: number) {
  for (const target of range(classes))
    writeChips(
      join(folder, TARGET_NAMES[target] ?? `Type ${target}`),
      generatedChips(target, chips, { aspectDeg: 180 }),
    );
  return folder;
}

/** Three passes, a coast of many corners to leave out, and another tool's detections in the first pass. */
export function writeSite(folder: string, times: number) {
  const side = sideOf(10 * times);
  const size = { width: side, height: side };
  const passes = [1, 2, 3].map((day) => {
    const { values } = yard(Uint16Array, side, 290 * times, 1, day);
    const tags = capellaTags({ ...size, spacingM: SPACING_M, bearingDeg: 0 });
    tags[270] = tags[270].replaceAll(TIME.slice(0, 10), `2026-05-0${day}`);
    tags[34264][3] += 2 * day;
    return [`passes/${day}.tif`, tiffOf({ ...size, channels: [values], tile: [512, 512], tags })];
  });
  const [corners, radiusDeg] = [20_000 * times, (0.1 * side * SPACING_M) / 111_000];
  const ring = range(corners + 1).map((corner) => {
    const angle = (2 * Math.PI * (corner % corners)) / corners;
    const radius = radiusDeg * (1 + 0.1 * Math.sin(200 * angle));
    return [CENTRE.lon + radius * Math.cos(angle), CENTRE.lat + radius * Math.sin(angle)];
  });
  const random = randomLcg(3);
  const rows = range(2000 * times).map(() => {
    const [x, y] = [random(), random()].map((share) => Math.floor(share * (side - 30)));
    return ['passes/1.tif', x, y, x + 30, y + 20, 'vehicle', random().toFixed(3)].join();
  });
  const files = {
    ...Object.fromEntries(passes),
    'coast.geojson': JSON.stringify({ type: 'Polygon', coordinates: [ring] }),
    'found.csv': ['path,x0,y0,x1,y1,label,score', ...rows].join('\n'),
  };
  writeClasses(join(folder, 'known'), 3, 100);
  return written(files, folder);
}

/** Small scenes with about five boxes each, as a COCO set. */
export function writeSet(folder: string, times: number) {
  const [images, annotations] = [[], []];
  for (const id of range(1, 200 * times + 1)) {
    const { objects, ...scene } = yard(Uint8Array, 512, 6, id, id);
    writePng(join(folder, `${id}.png`), scene);
    images.push({ id, file_name: `${id}.png`, width: scene.width, height: scene.height });
    for (const { target, box } of objects) {
      const bbox = [box[0], box[1], box[2] - box[0], box[3] - box[1]];
      annotations.push({ id: annotations.length + 1, image_id: id, category_id: target, bbox });
    }
  }
  const categories = range(4).map((id) => ({ id, name: TARGET_NAMES[id] }));
  writeFileSync(join(folder, 'instances.json'), JSON.stringify({ images, annotations, categories }));
  return folder;
}

/** Two Sentinel-1 GRDs, as a folder and as a zip, and a scene that states no range direction. */
export function writeProducts(folder: string, times: number) {
  const imageOf = (seed: number, tags?) => {
    const { values, width, height } = yard(Uint16Array, sideOf(10 * times), 100 * times, seed, seed);
    return tiffOf({ width, height, channels: [values], rowsPerStrip: 1, tags });
  };
  const productOf = (seed: number) =>
    under('S1A.SAFE', sentinelFiles('s1a-iw-grd-vv-a-001', imageOf(seed, TIE_POINTS), { projection: 'Ground Range' }));
  return written({ ...productOf(1), 'S1A.zip': zipOf(productOf(2)), 'plain.tif': imageOf(3) }, folder);
}

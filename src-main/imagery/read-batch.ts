// Worker tasks that read many files at a time. A bad file gives its reason, and does not stop the rest.
import { sort } from 'd3-array';
import type { ReadOptions, Rejection } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { explain } from '../log.ts';
import type { LabelledBox } from './annotations/annotation.ts';
import { MAX_CHIP_SIDE, MAX_UNLABELLED_CHIP_SIDE, cutChip, readChip, type Chip } from './chip.ts';
import type { ImportItem } from './datasets/plan.ts';
import { identify, pixelsHash, type Identity } from './fingerprint.ts';
import { timeAndPlaceOf } from './geolocation/placement.ts';
import { openRaster, readChipFile } from './open.ts';
import type { Pixels } from './pixels.ts';

/** No target shows in less. */
const MIN_CHIP_SIDE = 8;

/** An image with a longer side is plainly a scene, whatever its folder is called. */
const MAX_DOUBTFUL_SIDE = 4 * MAX_CHIP_SIDE;

export interface ReadChip extends Omit<LabelledBox, 'label'> {
  chip: Chip;
  hash: string;
  label?: string;
}

export interface ReadItem extends Pick<ImportItem, 'path' | 'role' | 'detections' | 'isComplete'> {
  scene?: Identity & { width: number; height: number } & ReturnType<typeof timeAndPlaceOf>;
  sceneKey?: string;
  chips: ReadChip[];
  /** What was left out of it. */
  faults: Rejection[];
}

/** An item as it was read, without its pixels. */
export interface SurveyedItem extends Pick<ReadItem, 'faults'> {
  /** Its fingerprint. */
  scene?: string;
  chips: Pick<ReadChip, 'hash' | 'box' | 'label'>[];
}

function isUniform(samples: Pixels['values']): boolean {
  const first = samples.find((value) => !Number.isNaN(value));
  return samples.every((value) => value === first || Number.isNaN(value));
}

const isBlank = ({ values, imaginary }: Pixels): boolean => isUniform(values) && (!imaginary || isUniform(imaginary));

function rejection(path: string, error: unknown): Rejection {
  return { path, reason: error instanceof Error && 'reason' in error ? String(error.reason) : explain(error) };
}

async function readItem(
  { path, role, label, isLabelMeant, objects, detections, isComplete, estimated }: ImportItem,
  options?: ReadOptions,
): Promise<ReadItem> {
  const raster = await openRaster(path, { ...options, estimated });
  try {
    const { width, height, parentScene } = raster.info;
    const [side, size] = [Math.max(width, height), `at ${width} × ${height} pixels`];
    if (!objects && side <= (label === undefined ? MAX_UNLABELLED_CHIP_SIDE : MAX_CHIP_SIDE)) {
      if (label !== undefined && Math.min(width, height) < MIN_CHIP_SIDE)
        throw new UserError(`${size} it is too small to learn from: that takes at least ${MIN_CHIP_SIDE} a side`);
      const chip = await readChip(raster);
      if (isBlank(chip)) throw new UserError('it is blank: all its pixels are alike');
      return {
        path,
        role,
        sceneKey: parentScene,
        chips: [{ chip, label, hash: pixelsHash(chip), box: [0, 0, width, height] }],
        faults: [],
      };
    }
    const identity = await identify(path);
    const reasons: string[] = [];
    if (!objects && label !== undefined && (isLabelMeant || side <= MAX_DOUBTFUL_SIDE)) {
      const limit = `${size} it is too large for a chip, which has at most ${MAX_CHIP_SIDE} a side`;
      reasons.push(`${limit}, so it is taken as a scene and without its label: box its target in Scenes, or crop it`);
    }
    const cuts: (ReadChip | undefined)[] = [];
    // From the top down, each strip or tile is decoded once. The chips keep the order of their annotations.
    for (const [index, object] of sort(objects?.entries() ?? [], ([, { box }]) => box[1])) {
      const chip = await cutChip(raster, object.box, object.corners);
      if (isBlank(chip)) reasons.push(`the box ${object.box.map(Math.round).join(' ')} lies where the image is blank`);
      else cuts[index] = { ...object, chip, hash: pixelsHash(chip) };
    }
    return {
      ...{ path, role, detections, isComplete, chips: cuts.filter((cut) => cut !== undefined) },
      ...{ sceneKey: identity.fingerprint, scene: { ...identity, width, height, ...timeAndPlaceOf(raster) } },
      faults: reasons.map((reason) => ({ path, reason })),
    };
  } finally {
    await raster.close();
  }
}

export async function readImportItems({
  items,
  options,
}: {
  items: ImportItem[];
  options?: ReadOptions;
}): Promise<(ReadItem | Rejection)[]> {
  const read = [];
  for (const item of items) read.push(await readItem(item, options).catch((error) => rejection(item.path, error)));
  return read;
}

export async function surveyImportItems(
  batch: Parameters<typeof readImportItems>[0],
): Promise<(SurveyedItem | Rejection)[]> {
  return (await readImportItems(batch)).map((item) => {
    if ('reason' in item) return item;
    const chips = item.chips.map(({ hash, box, label }) => ({ hash, box, label }));
    return { scene: item.scene?.fingerprint, chips, faults: item.faults };
  });
}

export async function readChipFiles({
  items,
  options,
}: {
  items: ImportItem[];
  options?: ReadOptions;
}): Promise<({ path: string; chip: Chip } | Rejection)[]> {
  const read = [];
  for (const { path, estimated } of items) {
    read.push(
      await readChipFile(path, { ...options, estimated }).then(
        (chip) => ({ path, chip }),
        (error) => rejection(path, error),
      ),
    );
  }
  return read;
}

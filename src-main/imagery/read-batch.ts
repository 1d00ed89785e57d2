// Worker tasks that read many files at a time. A bad file gives its reason, and does not stop the rest.
import { sort } from 'd3-array';
import type { Box, ReadOptions, Rejection } from '../../src-preload/shared/terms.ts';
import { explain } from '../log.ts';
import { MAX_CHIP_SIDE, MAX_UNLABELLED_CHIP_SIDE, cutChip, readChip, type Chip } from './chip.ts';
import type { ImportItem } from './datasets/plan.ts';
import { identify, pixelsHash, type Identity } from './fingerprint.ts';
import { openRaster, readChipFile } from './open.ts';

export interface ReadChip {
  chip: Chip;
  hash: string;
  box: Box;
  label?: string;
}

export interface ReadItem extends Pick<ImportItem, 'path' | 'role'> {
  scene?: Identity & { width: number; height: number };
  sceneKey?: string;
  chips: ReadChip[];
}

function rejection(path: string, error: unknown): Rejection {
  return { path, reason: error instanceof Error && 'reason' in error ? String(error.reason) : explain(error) };
}

async function readItem(
  { path, role, label, objects, estimated }: ImportItem,
  options?: ReadOptions,
): Promise<ReadItem> {
  const raster = await openRaster(path, { ...options, estimated });
  try {
    const { width, height, parentScene } = raster.info;
    if (!objects && Math.max(width, height) <= (label === undefined ? MAX_UNLABELLED_CHIP_SIDE : MAX_CHIP_SIDE)) {
      const chip = await readChip(raster);
      return {
        path,
        role,
        sceneKey: parentScene,
        chips: [{ chip, label, hash: pixelsHash(chip), box: [0, 0, width, height] }],
      };
    }
    const identity = await identify(path);
    const chips: ReadChip[] = [];
    // From the top down, each strip or tile is decoded once. The chips keep the order of their annotations.
    for (const [index, object] of sort(objects?.entries() ?? [], ([, { box }]) => box[1])) {
      const chip = await cutChip(raster, object.box);
      chips[index] = { ...object, chip, hash: pixelsHash(chip) };
    }
    return { path, role, chips, sceneKey: identity.fingerprint, scene: { ...identity, width, height } };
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

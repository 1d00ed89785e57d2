import { dirname } from 'node:path';
import { group } from 'd3-array';
import type { Box } from '../../src-preload/shared/terms.ts';
import type { ImportItem } from '../imagery/datasets/plan.ts';

/** Fewer shadows than this may agree by chance. */
export const MIN_WITNESSES = 3;

/** Files that share one look direction: a folder's chips, or one scene with its annotated targets. */
export interface Look {
  paths: string[];
  boxes?: Box[];
}

/** Folders with too few chips to speak for themselves are heard together. */
export function looksAmong(items: Pick<ImportItem, 'path' | 'objects'>[]): Look[] {
  const chips = items.flatMap(({ path, objects }) => (objects ? [] : path));
  const { few = [], enough = [] } = Object.groupBy(group(chips, dirname).values(), ({ length }) =>
    length < MIN_WITNESSES ? 'few' : 'enough',
  );
  const scenes = items.flatMap(({ path, objects }) =>
    objects ? { paths: [path], boxes: objects.map(({ box }) => box) } : [],
  );
  return [...[...enough, few.flat()].map((paths): Look => ({ paths })), ...scenes].filter(
    ({ paths, boxes }) => (boxes ?? paths).length >= MIN_WITNESSES,
  );
}

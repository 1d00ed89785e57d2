import type { Box, Rejection, Role } from '../../../src-preload/terms.ts';
import { placeFiles } from './class-folders.ts';
import { walk } from './walk.ts';

export interface ImportItem {
  /** Absolute. */
  path: string;
  label?: string;
  role?: Role;
  /** Present where the file is an annotated scene, from which a chip is cut for each object. It may be empty. */
  objects?: { label: string; box: Box }[];
}

export interface ImportPlan {
  items: ImportItem[];
  rejected: Rejection[];
}

/** Works out what the given files and folders hold, from their names and annotations, without decoding a chip. */
export async function planImport(paths: string[]): Promise<ImportPlan> {
  const { trees, rejected } = await walk(paths);
  const items: ImportItem[] = [];
  for (const tree of trees) {
    const placements = await placeFiles(tree);
    tree.files.forEach((path, index) => items.push({ path, ...placements[index] }));
  }
  return { items, rejected };
}

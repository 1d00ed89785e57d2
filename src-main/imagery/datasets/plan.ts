import { dirname } from 'node:path';
import { rollup } from 'd3-array';
import type { ClassFolders, ReadOptions, Rejection, Role } from '../../../src-preload/shared/terms.ts';
import type { LabelledBox } from '../annotations/annotation.ts';
import { findAnnotatedScenes } from './annotated.ts';
import { asClassFolders, placeFiles, roleAbove } from './class-folders.ts';
import { IMAGE_FOLDER } from './names.ts';
import { walk } from './walk.ts';

export interface ImportItem {
  /** Absolute. */
  path: string;
  label?: string;
  role?: Role;
  /** Present where the file is an annotated scene, from which a chip is cut for each object. It may be empty. */
  objects?: LabelledBox[];
  estimated?: ReadOptions['estimated'];
}

export interface ImportPlan {
  items: ImportItem[];
  rejected: Rejection[];
}

/** Works out what the given files and folders hold, from their names and annotations, without decoding a chip. */
export async function planImport(paths: string[], classFolders?: ClassFolders): Promise<ImportPlan> {
  const { trees, products, rejected } = await walk(paths);
  const { scenes, consumed, rejected: faults } = await findAnnotatedScenes(trees.flatMap((tree) => tree.files));

  const placed = new Map<string, ImportItem>();
  for (const { root, files } of classFolders ? asClassFolders(trees, classFolders) : trees) {
    const rest = files.filter((path) => !consumed.has(path));
    const placements = await placeFiles({ root, files: rest });
    rest.forEach((path, index) => placed.set(path, { path, ...placements[index] }));
  }
  // The user may have given only the annotation file.
  for (const path of scenes.keys()) {
    if (!placed.has(path)) placed.set(path, { path, role: await roleAbove(path) });
  }

  // An image among annotated ones is a scene with nothing marked in it, not a chip of a class called "images".
  const isSceneFolder = rollup(
    placed.values(),
    (items) =>
      2 * items.filter(({ path }) => scenes.has(path)).length >= items.length ||
      (scenes.size + faults.length > 0 && IMAGE_FOLDER.test(items[0].label ?? '')),
    ({ path }) => dirname(path),
  );
  const items = [...placed.values()].map((item) => {
    const { path, role } = item;
    const scene = scenes.get(path);
    return scene || products.has(path) || isSceneFolder.get(dirname(path))
      ? { path, role: scene?.role ?? role, objects: scene?.objects ?? [] }
      : item;
  });
  return { items, rejected: [...rejected, ...faults] };
}

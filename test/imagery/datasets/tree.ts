import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { planImport } from '../../../src-main/imagery/datasets/plan.ts';
import { scratchFolder } from '../../support/data.ts';
import { greyPng } from '../../support/image-writers.ts';

/** A 200 by 100 image. */
export const IMAGE = greyPng({ width: 200, height: 100, values: new Uint8Array(200 * 100) });

/** Writes files, given as paths with their contents, into a new folder. */
export function treeOf(files: Record<string, string | Buffer>) {
  const root = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** The plan for some paths under a folder, with its own paths relative to that folder. */
export async function planOf(root: string, paths = ['.'], classFolders?) {
  const { items, rejected } = await planImport(
    paths.map((path) => join(root, path)),
    classFolders,
  );
  const shortened = (entry) => ({ ...entry, isComplete: undefined, path: relative(root, entry.path) });
  return { items: items.map(shortened), rejected: rejected.map(shortened) };
}

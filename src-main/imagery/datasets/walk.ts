import type { Dirent, Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import type { Rejection } from '../../../src-preload/shared/terms.ts';
import { messageOf, systemCauseOf } from '../../errors.ts';
import { isDocument, isPartOfSet, isPassedOver, isSidecar, stemOf } from './names.ts';

const collator = new Intl.Collator('en', { numeric: true });

/** The files under one of the paths that the user gave. */
export interface Tree {
  /** Absolute. It is the only file, where the user gave a file. */
  root: string;
  files: string[];
}

/** Finds every file under the given paths, once each, with chip2 before chip10. */
export async function walk(paths: string[]): Promise<{ trees: Tree[]; rejected: Rejection[] }> {
  const trees: Tree[] = [];
  const rejected: Rejection[] = [];
  const visited = new Set<string>();

  /** `above` holds the real paths of the folders that lead here. */
  async function visit(path: string, entry: Dirent | undefined, above: string[], files: string[]): Promise<void> {
    if (visited.has(path)) return;
    visited.add(path);
    try {
      const kind: Dirent | Stats = entry && !entry.isSymbolicLink() ? entry : await stat(path);
      if (kind.isFile()) return void files.push(path);
      if (!kind.isDirectory())
        return void rejected.push({ path, reason: 'it is a pipe, socket or device, not a file' });

      const real = await realpath(path);
      // A link to a folder above leads only to files that are found anyway, or that were not asked for.
      if (above.some((folder) => (folder + sep).startsWith(join(real, sep)))) return;
      const entries = (await readdir(path, { withFileTypes: true })).filter((child) => !isPassedOver(child.name));
      entries.sort((a, b) => collator.compare(a.name, b.name) || (a.name < b.name ? -1 : 1));
      const chain = [...above, real];
      for (const child of entries) await visit(join(path, child.name), child, chain, files);
    } catch (error) {
      const broken = entry?.isSymbolicLink() && (error as NodeJS.ErrnoException).code === 'ENOENT';
      rejected.push({ path, reason: broken ? 'it is a link to nothing' : (systemCauseOf(error) ?? messageOf(error)) });
    }
  }

  for (const path of paths) {
    const root = resolve(path);
    // A shell's `*` brings sidecars along with their images.
    if (paths.length > 1 && isSidecar(root)) continue;
    const files: string[] = [];
    const [rejectedBefore, seen] = [rejected.length, visited.has(root)];
    await visit(root, undefined, [], files);
    if (files.length > 0) trees.push({ root, files });
    else if (!seen && rejected.length === rejectedBefore) rejected.push({ path: root, reason: 'it holds no files' });
  }
  return { trees, rejected };
}

/** The files to read as imagery. A foreign file stays in the list, so that its reader can say what is wrong with it. */
export async function listFiles(paths: string[]): Promise<{ files: string[]; rejected: Rejection[] }> {
  const { trees, rejected } = await walk(paths);
  const files = trees.flatMap((tree) => tree.files);
  const stems = new Set(files.filter((path) => !isDocument(path)).map(stemOf));
  const describesImages = (path: string): boolean =>
    stems.size > 0 && isDocument(path) && (stems.has(stemOf(path)) || isPartOfSet(path));
  return { files: files.filter((path) => !describesImages(path)), rejected };
}

import type { Dirent, Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { rollup } from 'd3-array';
import type { Rejection } from '../../../src-preload/shared/terms.ts';
import { messageOf, systemCauseOf } from '../../errors.ts';
import { DISK } from '../products/files.ts';
import { bundleFilling, extrasAmong, isOneDelivery, scenePathOf } from '../products/layout.ts';
import { isDocument, isPaperwork, isPartOfSet, isPassedOver, isSidecar, stemOf } from './names.ts';

const collator = new Intl.Collator('en', { numeric: true });

/** The files under one of the paths that the user gave. */
export interface Tree {
  /** Absolute. It is the only file, where the user gave a file. */
  root: string;
  /** A product of several files is one entry. */
  files: string[];
}

export interface Walk {
  trees: Tree[];
  /** The entries that are a vendor's whole product, and so are scenes however small. */
  products: Set<string>;
  rejected: Rejection[];
}

/** A shell's `*` brings sidecars, previews and the insides of products along with the images. */
function rootsAmong(paths: string[]): string[] {
  const roots = paths.map((path) => scenePathOf(resolve(path), DISK));
  if (roots.length === 1) return roots;
  const extras = rollup(roots, (siblings) => extrasAmong(siblings.map((path) => basename(path))), dirname);
  const folders = new Set([...extras.keys()].filter((folder) => bundleFilling(folder, DISK)));
  const given = new Set(roots);
  return roots.filter((root) => {
    const folder = dirname(root);
    return (
      !isSidecar(root) &&
      !isPaperwork(basename(root)) &&
      !extras.get(folder)?.has(basename(root)) &&
      !(folders.has(folder) && given.has(folder))
    );
  });
}

/** Finds every file under the given paths, once each, with chip2 before chip10. */
export async function walk(paths: string[]): Promise<Walk> {
  const trees: Tree[] = [];
  const products = new Set<string>();
  const rejected: Rejection[] = [];
  const visited = new Set<string>();

  /** `above` holds the real paths of the folders that lead here. */
  async function visit(path: string, entry: Dirent | undefined, above: string[], files: string[]): Promise<void> {
    if (visited.has(path)) return;
    visited.add(path);
    try {
      const kind: Dirent | Stats = entry && !entry.isSymbolicLink() ? entry : await stat(path);
      if (kind.isFile() && /\.zip$/i.test(path)) products.add(path);
      if (kind.isFile()) return void files.push(path);
      if (!kind.isDirectory())
        return void rejected.push({ path, reason: 'it is a pipe, socket or device, not a file' });

      const real = await realpath(path);
      // A link to a folder above leads only to files that are found anyway, or that were not asked for.
      if (above.some((folder) => (folder + sep).startsWith(join(real, sep)))) return;
      const listed = (await readdir(path, { withFileTypes: true })).filter((child) => !isPassedOver(child.name));
      const names = listed.map(({ name }) => name);
      if (bundleFilling(path, DISK, names)) {
        products.add(path);
        return void files.push(path);
      }
      const extras = extrasAmong(names);
      const entries = listed.filter((child) => !extras.has(child.name) && !(child.isFile() && isPaperwork(child.name)));
      const images = entries.map(({ name }) => name).filter((name) => !isDocument(name));
      // A DIMAP folder is no sign of a scene, since SNAP saves chips in the same way.
      const isDelivered = listed.some((child) => child.isFile() && extras.has(child.name)) && isOneDelivery(images);
      if (isDelivered) images.forEach((name) => products.add(join(path, name)));
      entries.sort((a, b) => collator.compare(a.name, b.name) || (a.name < b.name ? -1 : 1));
      const chain = [...above, real];
      for (const child of entries) await visit(join(path, child.name), child, chain, files);
    } catch (error) {
      const broken = entry?.isSymbolicLink() && (error as NodeJS.ErrnoException).code === 'ENOENT';
      rejected.push({ path, reason: broken ? 'it is a link to nothing' : (systemCauseOf(error) ?? messageOf(error)) });
    }
  }

  for (const root of rootsAmong(paths)) {
    const files: string[] = [];
    const [rejectedBefore, seen] = [rejected.length, visited.has(root)];
    await visit(root, undefined, [], files);
    if (files.length > 0) trees.push({ root, files });
    else if (!seen && rejected.length === rejectedBefore) rejected.push({ path: root, reason: 'it holds no files' });
  }
  return { trees, products, rejected };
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

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { dirname, join, parse, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { PROJECT_EXTENSION } from '../../../src-preload/shared/constants.ts';
import type { FolderListing } from '../../../src-preload/contract/app.ts';
import { appFolder } from '../../home.ts';
import { DISK } from '../../imagery/products/files.ts';
import { bundleFilling } from '../../imagery/products/layout.ts';

const MAX_RECENT = 12;

const Recents = z.array(z.object({ path: z.string(), name: z.string(), openedAt: z.string() }));
const recentsFile = (): string => join(appFolder('config'), 'recent-projects.json');

export function recentProjects(): z.infer<typeof Recents> {
  try {
    return Recents.parse(JSON.parse(readFileSync(recentsFile(), 'utf8'))).filter(({ path }) => existsSync(path));
  } catch {
    return [];
  }
}

export function rememberProject(path: string): void {
  const opened = { path, name: parse(path).name, openedAt: new Date().toISOString() };
  const recents = [opened, ...recentProjects().filter((other) => other.path !== path)].slice(0, MAX_RECENT);
  try {
    mkdirSync(appFolder('config'), { recursive: true });
    writeFileAtomic.sync(recentsFile(), JSON.stringify(recents));
  } catch {
    // A read-only home folder must not keep a project from opening.
  }
}

/** A path in the user's Trihedral folder at which there is no file. */
export function freeProjectPath(name = 'Untitled'): string {
  for (let number = 1; ; number++) {
    const path = join(appFolder('projects'), `${name}${number > 1 ? ` ${number}` : ''}.${PROJECT_EXTENSION}`);
    if (!existsSync(path)) return path;
  }
}

/** Folders first, each kind in natural order, without hidden entries. */
export async function listFolder(given = '.', products = false): Promise<FolderListing> {
  const isProduct = async (folder: string): Promise<boolean> =>
    products && bundleFilling(folder, DISK, await readdir(folder).catch(() => [])) !== undefined;
  const path = resolve(given);
  const visible = (await readdir(path, { withFileTypes: true })).filter(({ name }) => !name.startsWith('.'));
  const entries = await Promise.all(
    visible.map(async (entry) => {
      const entryPath = join(path, entry.name);
      const target = entry.isSymbolicLink() ? await stat(entryPath).catch(() => entry) : entry;
      const product = target.isDirectory() && (await isProduct(entryPath));
      return { name: entry.name, path: entryPath, folder: target.isDirectory() && !product, product };
    }),
  );
  const collator = new Intl.Collator('en', { numeric: true });
  entries.sort((a, b) => Number(b.folder) - Number(a.folder) || collator.compare(a.name, b.name));
  return { path, entries, product: await isProduct(path), parent: dirname(path) === path ? null : dirname(path) };
}

// What the folders above a file say of its class and its role.
import { readdir } from 'node:fs/promises';
import { basename, dirname, relative, sep } from 'node:path';
import { group } from 'd3-array';
import type { ClassFolders, Role } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { escapeName, unescapeName } from '../annotations/annotation.ts';
import { isDocument, isPassedOver, roleOf } from './names.ts';
import type { Tree } from './walk.ts';

export interface Placement {
  label?: string;
  role?: Role;
}

/** Collections such as MSTAR sort by depression above the class: TRAIN/17_DEG/BMP2 or 15_DEG/COL1/SCENE1/2S1. */
const DEPRESSION = /^\d+_?deg$/i;
const COLLECTION = /^(col|scene)\d+$/i;

/**
 * Takes the given folders themselves as classes, as if they were all that their parent held. `if-flat` does so only where
 * several are given and one is mostly loose chips: folders of subfolders are more often whole data sets.
 */
export function asClassFolders(trees: Tree[], when: ClassFolders): Tree[] {
  const folders = trees.filter(({ root, files }) => files[0] !== root);
  const isFlat = ({ root, files }: Tree): boolean => {
    const images = files.filter((file) => !isDocument(file));
    return 2 * images.filter((file) => dirname(file) === root).length > images.length;
  };
  if (when === 'if-flat' && (folders.length < 2 || !folders.some(isFlat))) return trees;
  const parents = [...group(folders, ({ root }) => dirname(root))];
  return [
    ...parents.map(([root, children]) => ({ root, files: children.flatMap(({ files }) => files) })),
    ...trees.filter(({ root, files }) => files[0] === root),
  ];
}

/** One placement for each of the tree's files. */
export async function placeFiles({ root, files }: Tree): Promise<Placement[]> {
  const outerRole = await roleAbove(root);
  if (files[0] === root) return [{ role: outerRole }];

  const chains = files.map((file) => relative(root, file).split(sep).slice(0, -1));
  const wrappers = wrapperDepth(chains);
  const railway = isTrainAClass(chains);
  return chains.map((chain) => {
    let role = roleOf(basename(root)) ?? outerRole;
    let label: string | undefined;
    let underDepression = false;
    for (const [depth, name] of chain.slice(wrappers).entries()) {
      const named = railway && depth === 0 ? undefined : roleOf(name);
      if (named) role = named;
      else if (DEPRESSION.test(name)) underDepression = true;
      else if (!(underDepression && COLLECTION.test(name)))
        label ??= unescapeName(name).normalize('NFC').trim() || undefined;
    }
    return { label, role };
  });
}

/** Names that Windows keeps for its devices, with or without an extension. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

const MAX_FOLDER_NAME_BYTES = 255;

/** A folder name for each class, which is safe and distinct on every system, and which is read back as that class. */
export function folderNamesOf(classes: string[]): Map<string, string> {
  const alike = group(classes, (name) => name.toLowerCase());
  const folderOf = (name: string): string => {
    const forbidden = [/[<>:"/\\|?*]|\.$/.source];
    if (DEVICE.test(name) || DEPRESSION.test(name) || roleOf(name) || isPassedOver(name)) forbidden.push('^.|\\.');
    // Some file systems take T72 and t72 for one folder.
    if (alike.get(name.toLowerCase())?.length !== 1) forbidden.push('\\p{Changes_When_Lowercased}');
    const folder = escapeName(name, new RegExp(forbidden.join('|'), 'u'));
    if (Buffer.byteLength(folder) <= MAX_FOLDER_NAME_BYTES) return folder;
    throw new UserError(`The class name ${name} is too long for a folder. Give the class a shorter one.`);
  };
  return new Map(classes.map((name) => [name, folderOf(name)]));
}

/** How many folders merely wrap the whole set, as an unpacked archive's does: one in set/train/T72. */
function wrapperDepth(chains: string[][]): number {
  const nested = chains.filter((chain) => chain.length > 0);
  const depth = nested.at(0)?.findIndex(roleOf) ?? -1;
  const wraps = (chain: string[]): boolean =>
    chain.length > depth + 1 &&
    !!roleOf(chain[depth]) &&
    chain.slice(0, depth).every((name, i) => name === nested[0][i]);
  return depth > 0 && nested.every(wraps) ? depth : 0;
}

/** In tank/, train/ and truck/, each with its chips directly inside, a train is a vehicle. */
function isTrainAClass(chains: string[][]): boolean {
  const tops = group(
    chains.filter((chain) => chain.length > 0),
    (chain) => chain[0].toLowerCase(),
  );
  const names = [...tops.keys()];
  return (
    names.length > 1 && names.filter(roleOf).length === 1 && !!tops.get('train')?.every((chain) => chain.length === 1)
  );
}

/** The role of a path that lies inside one half of a split. A lone folder called `test` somewhere above means nothing. */
export async function roleAbove(path: string): Promise<Role | undefined> {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    const role = roleOf(basename(folder));
    if (!role) continue;
    const siblings = await readdir(dirname(folder)).catch(() => []);
    if (siblings.some((name) => (roleOf(name) ?? role) !== role)) return role;
  }
  return undefined;
}

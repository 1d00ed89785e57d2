// The roles that a set's lists and its data.yaml give to its own images, and to no others of the same names.
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import type { Rejection, Role } from '../../../src-preload/shared/terms.ts';
import { messageOf, systemCauseOf } from '../../errors.ts';
import { readDataYaml, type DataFile } from '../annotations/yolo.ts';
import { statsOf } from '../products/files.ts';
import { namesListedIn, readText } from './documents.ts';
import { IMAGE_FILE, isYaml, keyOf } from './names.ts';

/** An image that is on both sides must not be trained on. */
export const strictestOf = (roles: (Role | undefined)[]): Role | undefined =>
  (['test', 'train'] as const).find((role) => roles.includes(role));

/** From the nearest up. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** For images/a/1.png: images/a/1, a/1 and 1. VOC lists stems, which may have dots in them, and YOLO lists paths. */
function endingsOf(name: string): string[] {
  const parts = keyOf(name.replace(IMAGE_FILE, '')).split(/[\\/]/);
  return parts.map((_, index) => parts.slice(index).join('/'));
}

/** The first of these that is there. A set that was moved keeps its author's paths, and Roboflow's start with a stray `..`. */
function located(name: string, folders: string[]): string | undefined {
  const parts = name.split(/[\\/]/);
  const tails = parts.slice(1).map((_, index) => parts.slice(index + 1).join(sep));
  return [parts.join(sep), ...tails].flatMap((tail) => folders.map((folder) => resolve(folder, tail))).find(statsOf);
}

interface Split {
  name: string;
  role?: Role;
  /** The folder or the list, where it is there. */
  path?: string;
}

function splitsOf(file: string, { root = '.', splits }: DataFile): { root: string; splits: Split[] } {
  const { train = [], val = [], test = [] } = splits ?? {};
  const [folder, heldOut] = [dirname(file), [...val, ...test]];
  const names = [...new Set([...train, ...heldOut])];
  const stated = resolve(folder, root);
  const home = names.some((name) => statsOf(resolve(folder, name))) || !statsOf(stated) ? folder : stated;
  // A set with nothing held out names its one folder twice, since YOLO insists on both.
  const roleOf = (name: string): Role | undefined =>
    train.includes(name) ? (heldOut.includes(name) ? undefined : 'train') : 'test';
  return { root: home, splits: names.map((name) => ({ name, role: roleOf(name), path: located(name, [home]) })) };
}

/** A data.yaml that the user gives by name stands for the images that it names, wherever they are. */
export async function followDataFiles(
  paths: string[],
): Promise<{ paths: string[]; dataFiles: Map<string, DataFile>; rejected: Rejection[] }> {
  const [followed, dataFiles, rejected] = [[...paths], new Map<string, DataFile>(), [] as Rejection[]];
  for (const file of paths.filter(isYaml).map((path) => resolve(path))) {
    // A fault in it is named when it is read with the other documents.
    const data = await readText(file)
      .then(readDataYaml)
      .catch(() => undefined);
    if (!data) continue;
    const { root, splits } = splitsOf(file, data);
    dataFiles.set(root, data);
    const missing: string[] = [];
    for (const { name, path } of splits) {
      if (!path) missing.push(name);
      else if (statsOf(path)?.isDirectory()) followed.push(path);
      else {
        for (const listed of namesListedIn(await readText(path))) {
          const image = located(listed, [dirname(path), root]);
          if (image) followed.push(image);
          else missing.push(listed);
        }
      }
    }
    const others = missing.length > 1 ? `, nor are ${missing.length - 1} more` : '';
    if (missing.length > 0)
      rejected.push({ path: file, reason: `it names ${missing[0]}, which is not there${others}` });
  }
  return { paths: followed, dataFiles, rejected };
}

export class Splits {
  /** By the list's path. `homes` are the folders that it may speak for, the likeliest first. */
  readonly #lists = new Map<string, { role?: Role; names: string[]; homes: string[] }>();
  readonly #folders = new Map<string, Role | undefined>();

  has(list: string): boolean {
    return this.#lists.has(list);
  }

  /** A list lies in its set's folder, or in a folder of lists there. */
  addList(path: string, role: Role, names: string[]): void {
    const imageSets = foldersAbove(path).find((folder, level) => level < 2 && /^ImageSets$/i.test(basename(folder)));
    const homes = imageSets ? [dirname(imageSets)] : foldersAbove(path).slice(0, 2);
    if (!this.#lists.has(path)) this.#lists.set(path, { role, names, homes });
  }

  /** What it says of a list counts for more than that list's name. Returns its faults. */
  async addDataFile(file: string, data: DataFile): Promise<string[]> {
    const { root, splits } = splitsOf(file, data);
    const faults: string[] = [];
    for (const { name, role, path } of splits) {
      try {
        if (path && statsOf(path)?.isDirectory()) this.#folders.set(path, role);
        else if (path) this.#lists.set(path, { role, names: namesListedIn(await readText(path)), homes: [root] });
        else if (/\.txt$/i.test(name)) faults.push(`its list ${name} is not there, so its images get no role from it`);
      } catch (error) {
        faults.push(`its list ${name} cannot be read: ${systemCauseOf(error) ?? messageOf(error)}`);
      }
    }
    return faults;
  }

  /** Where sets lie inside one another, the nearest that names an image decides. */
  rolesOf(images: string[]): Map<string, Role | undefined> {
    if (this.#lists.size + this.#folders.size === 0) return new Map();
    const inUse = new Set(images.flatMap(foldersAbove));
    const sets = Map.groupBy(this.#lists.values(), ({ homes }) => homes.find((home) => inUse.has(home)));
    const keyed = images.flatMap((image) =>
      foldersAbove(image)
        .filter((home) => sets.has(home))
        .flatMap((home) => {
          const { dir, name } = parse(relative(home, image));
          return endingsOf(`${join(dir, name)}.png`).map((ending) => ({ key: `${home}\0${ending}`, image }));
        }),
    );
    const named = Map.groupBy(keyed, ({ key }) => key);
    const listed = [...sets].flatMap(([home, lists]) =>
      lists.flatMap(({ role, names }) =>
        names.flatMap((name) => {
          const key = endingsOf(name)
            .map((ending) => `${home}\0${ending}`)
            .find((one) => named.has(one));
          return (named.get(key!) ?? []).map(({ image }) => ({ image, home, role }));
        }),
      ),
    );
    const listings = Map.groupBy(listed, ({ image }) => image);
    const roleOf = (image: string): Role | undefined => {
      for (const folder of foldersAbove(image)) {
        const roles = listings.get(image)?.flatMap(({ home, role }) => (home === folder ? [role] : []));
        const role = strictestOf([...(roles ?? []), this.#folders.get(folder)]);
        if (role) return role;
      }
      return undefined;
    };
    return new Map(images.map((image) => [image, roleOf(image)]));
  }
}

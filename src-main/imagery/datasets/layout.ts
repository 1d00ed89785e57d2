// Where data sets keep annotations and images, and how to get from the one to the other.
import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, join, sep } from 'node:path';
import { group } from 'd3-array';
import { UserError } from '../../errors.ts';
import { IMAGE_FOLDER, isDocument, isPaperwork, isPassedOver, keyOf, LABEL_FOLDER, roleOf, stemOf } from './names.ts';

interface Listing {
  folders: string[];
  documents: string[];
  /** The other files, by stem. */
  images: Map<string, string[]>;
}

/** Looks around the files of one import, and lists each folder once. */
export class Layout {
  readonly #listings = new Map<string, Promise<Listing>>();

  list(folder: string): Promise<Listing> {
    const listing = this.#listings.get(folder) ?? readListing(folder);
    this.#listings.set(folder, listing);
    return listing;
  }

  /** The text files that may describe the images in a folder. */
  async documentsFor(folder: string): Promise<string[]> {
    const parent = dirname(folder);
    const folders = [folder, ...(await this.#partners(folder, IMAGE_FOLDER, LABEL_FOLDER))];
    if (IMAGE_FOLDER.test(basename(folder)) || roleOf(basename(folder))) {
      folders.push(parent, ...(await this.#partners(parent, IMAGE_FOLDER, LABEL_FOLDER)));
      folders.push(join(parent, 'ImageSets', 'Main'));
    }
    // As in set/images/default.
    if (IMAGE_FOLDER.test(basename(parent)))
      folders.push(dirname(parent), ...(await this.#partners(parent, IMAGE_FOLDER, LABEL_FOLDER)));
    return (await Promise.all(folders.map((one) => this.list(one)))).flatMap(({ documents }) => documents);
  }

  /** The folders in which a document's images may be, the likeliest first. */
  async homesFor(document: string): Promise<string[]> {
    const folder = dirname(document);
    const homes = [folder, ...(await this.#partners(folder, LABEL_FOLDER, IMAGE_FOLDER))];
    if (LABEL_FOLDER.test(basename(folder))) homes.push(dirname(folder));
    const inside = (await Promise.all(homes.map((home) => this.list(home)))).flatMap(({ folders }) => folders);
    const splits = inside.filter((one) => roleOf(basename(one)) ?? IMAGE_FOLDER.test(basename(dirname(one))));
    // instances_train2017.json describes train2017/, and not the images of the same names in val2017/. CVAT's subsets
    // have any names.
    const spaced = (path: string): string => ` ${keyOf(path).replace(/[-_. ]+/g, ' ')} `;
    const own = splits.filter((split) => spaced(stemOf(document)).includes(spaced(basename(split))));
    if (own.length > 0) return [...own.sort((a, b) => b.length - a.length), ...homes];
    return [...homes, ...splits.filter((split) => splits.length === 1 || roleOf(basename(split)))];
  }

  /** The images that a record may mean. Its name may carry the folders of its author's machine, or a stale extension. */
  async findImages(homes: string[], name: string): Promise<string[]> {
    const parts = name.split(/[\\/]/);
    const file = parts.pop() ?? '';
    const subfolders = parts.slice(parts.lastIndexOf('..') + 1);
    for (let skipped = 0; skipped <= subfolders.length; skipped++) {
      for (const home of homes) {
        const { images } = await this.list(join(home, ...subfolders.slice(skipped)));
        const namesakes = images.get(stemOf(file)) ?? images.get(keyOf(file));
        if (namesakes) return namesakes;
      }
    }
    return [];
  }

  /** The images that have a document's own name: scene.png for scene.xml, or for scene.png.xml. */
  async namesakesOf(homes: string[], document: string): Promise<string[]> {
    const name = stemOf(document);
    for (const home of homes) {
      const { images } = await this.list(home);
      const namesakes = images.get(name) ?? images.get(stemOf(name))?.filter((path) => keyOf(basename(path)) === name);
      if (namesakes?.length) return namesakes;
    }
    return [];
  }

  /** For set/labels/train: set/images/train. And for set itself: set/images. */
  async #partners(folder: string, from: RegExp, to: RegExp): Promise<string[]> {
    const named = async (parent: string): Promise<string[]> =>
      (await this.list(parent)).folders.filter((one) => to.test(basename(one)));
    const names = folder.split(sep);
    const at = names.findLastIndex((name) => from.test(name));
    const siblings = at > 0 ? await named(names.slice(0, at).join(sep) + sep) : [];
    return [...siblings.map((sibling) => join(sibling, ...names.slice(at + 1))), ...(await named(folder))];
  }
}

/** Decides between scene.png and scene.tif by the name that a record gives. */
export function pickImage(paths: string[], name = ''): string {
  const fitting = paths.length === 1 ? paths : paths.filter((path) => keyOf(extname(path)) === keyOf(extname(name)));
  if (fitting.length === 1) return fitting[0];
  // Names that differ only in case are told apart where the system does so.
  const exact = fitting.filter((path) => basename(path) === name.split(/[\\/]/).pop());
  if (exact.length === 1) return exact[0];
  const areTogether = paths.every((path) => dirname(path) === dirname(paths[0]));
  const names = paths.slice(0, 3).map((path) => (areTogether ? basename(path) : path));
  throw new UserError(`it could describe ${names.join(' or ')}: move all but one away`);
}

/** A folder that cannot be read is taken to be empty: the walk reports those that the user asked for. */
async function readListing(folder: string): Promise<Listing> {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(() => [])).filter(
    ({ name }) => !isPassedOver(name),
  );
  const pathsOf = (test: (entry: (typeof entries)[number]) => boolean): string[] =>
    entries
      .filter(test)
      .map(({ name }) => join(folder, name))
      .sort();
  const files = pathsOf((entry) => (entry.isFile() || entry.isSymbolicLink()) && !isPaperwork(entry.name));
  return {
    folders: pathsOf((entry) => !entry.isFile()),
    documents: files.filter(isDocument),
    images: group(
      files.filter((path) => !isDocument(path)),
      stemOf,
    ),
  };
}

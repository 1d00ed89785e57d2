// Where data sets keep annotations and images, and how to get from the one to the other.
import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, join, sep } from 'node:path';
import { group } from 'd3-array';
import { UserError } from '../../errors.ts';
import { IMAGE_FOLDER, isDocument, isPassedOver, keyOf, LABEL_FOLDER, roleOf, stemOf, wordsOf } from './names.ts';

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
    }
    return (await Promise.all(folders.map((one) => this.list(one)))).flatMap(({ documents }) => documents);
  }

  /** The folders in which a document's images may be, the likeliest first. */
  async homesFor(document: string): Promise<string[]> {
    const folder = dirname(document);
    const homes = [folder, ...(await this.#partners(folder, LABEL_FOLDER, IMAGE_FOLDER))];
    if (LABEL_FOLDER.test(basename(folder))) homes.push(dirname(folder));
    const splits = (await Promise.all(homes.map((home) => this.list(home)))).flatMap(({ folders }) =>
      folders.filter((one) => roleOf(basename(one))),
    );
    // instances_train2017.json describes train2017/, and not the images of the same names in val2017/.
    const own = splits.filter((split) => wordsOf(document).includes(keyOf(basename(split))));
    return own.length > 0 ? [...own, ...homes] : [...homes, ...splits];
  }

  /** The image that a record names. The name may carry the folders of its author's machine, or a stale extension. */
  async findImage(homes: string[], name: string): Promise<string | undefined> {
    const parts = name.split(/[\\/]/);
    const file = parts.pop() ?? '';
    const subfolders = parts.slice(parts.lastIndexOf('..') + 1);
    for (let skipped = 0; skipped <= subfolders.length; skipped++) {
      for (const home of homes) {
        const { images } = await this.list(join(home, ...subfolders.slice(skipped)));
        const namesakes = images.get(stemOf(file)) ?? images.get(keyOf(file));
        if (namesakes) return pickImage(namesakes, file);
      }
    }
    return undefined;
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
  const image = paths.length === 1 ? paths[0] : paths.find((path) => keyOf(extname(path)) === keyOf(extname(name)));
  if (image) return image;
  throw new UserError(`it could describe ${paths.map((path) => basename(path)).join(' or ')}: move all but one away`);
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
  const files = pathsOf((entry) => entry.isFile() || entry.isSymbolicLink());
  return {
    folders: pathsOf((entry) => !entry.isFile()),
    documents: files.filter(isDocument),
    images: group(
      files.filter((path) => !isDocument(path)),
      stemOf,
    ),
  };
}

// Which files make up a product, from their names alone.
import { basename, dirname, extname, join, parse } from 'node:path';
import { sort } from 'd3-array';
import { isPassedOver } from '../datasets/names.ts';
import { isIn, type Listing } from './files.ts';
import type { Bundle, Delivery, Product } from './product.ts';
import { ENVI, PRODUCTS } from './products.ts';

export interface FoundBundle {
  product: Product;
  header: string;
  /** Co-polarised ones first. */
  images: string[];
}

/** Vendors wrap a product in a few folders, as TerraSAR-X's orders do in three. */
const SEARCH = { depth: 4, entries: 2000 };

const SCENE_FILE = /\.(tiff?|ni?tf|h5|img|dim)$/i;
const CROSS_POLARISED = /(?<![a-z])(hv|vh)(?![a-z])/i;

export const isCrossPolarised = (name: string): boolean => CROSS_POLARISED.test(name);

export function sidecarsOf({ sidecars }: Product, path: string, listing: Listing): string[] {
  const image = parse(path);
  const paths = sidecars?.(image, listing).map((name) => join(image.dir, name));
  return [...new Set(paths)].filter((sidecar) => isIn(listing, sidecar));
}

function bundleUnder(header: string, listing: Listing, test?: (bundle: Bundle) => boolean): FoundBundle | undefined {
  for (const product of PRODUCTS) {
    const { bundle } = product;
    if (!bundle?.header.test(basename(header)) || test?.(bundle) === false || !isIn(listing, header)) continue;
    const imageFolder = bundle.imageFolder(parse(header));
    const folder = join(dirname(header), imageFolder);
    const names = listing.list(folder).filter((name) => bundle.images.test(name) && !isPassedOver(name));
    // With no folder of its own for its images, a header's name is not proof enough.
    if (!imageFolder && names.length === 0) continue;
    return { product, header, images: sort(names, isCrossPolarised, (name) => name).map((name) => join(folder, name)) };
  }
  return undefined;
}

/** The product that a folder is, given its entries. */
export function bundleFilling(folder: string, listing: Listing, names = listing.list(folder)): FoundBundle | undefined {
  for (const name of names) {
    if (!PRODUCTS.some(({ bundle }) => bundle?.fillsFolder && bundle.header.test(name))) continue;
    const found = bundleUnder(join(folder, name), listing);
    if (found) return found;
  }
  return undefined;
}

/** The product of several images whose folder or header this is. */
export const bundleAt = (path: string, listing: Listing): FoundBundle | undefined =>
  isIn(listing, path) ? bundleUnder(path, listing) : bundleFilling(path, listing);

/** The one path by which a scene is known, whichever of its files was named: a header stands for its folder or samples. */
export function scenePathOf(path: string, listing: Listing): string {
  if (bundleUnder(path, listing, ({ fillsFolder }) => fillsFolder)) return dirname(path);
  if (extname(path).toLowerCase() !== '.hdr') return path;
  const stem = path.slice(0, -'.hdr'.length);
  const candidates = ['', '.img', '.dat', '.bin', '.raw', '.bsq', '.bil', '.bip', '.slc'].map(
    (ending) => stem + ending,
  );
  return candidates.find((samples) => isIn(listing, samples) && sidecarsOf(ENVI, samples, listing).length > 0) ?? path;
}

const DELIVERIES = PRODUCTS.flatMap(({ delivery }) => delivery ?? []);

const deliveryOf = (name: string, pattern: RegExp): string | undefined => pattern.exec(name)?.slice(1).join('');

/** Of the names in one folder, those that merely come with an image that is there too. */
export function extrasAmong(names: string[]): Set<string> {
  const extrasOf = ({ images, extras }: Delivery): string[] => {
    const candidates = names.filter((name) => extras.test(name));
    if (candidates.length === 0) return [];
    const delivered = new Set(names.map((name) => deliveryOf(name, images)));
    return candidates.filter((name) => delivered.has(deliveryOf(name, extras)));
  };
  return new Set(DELIVERIES.flatMap(extrasOf));
}

/** Whether images are all renderings of one collection. */
export const isOneDelivery = (names: string[]): boolean =>
  DELIVERIES.some(({ images }) => {
    const deliveries = new Set(names.map((name) => deliveryOf(name, images)));
    return deliveries.size === 1 && !deliveries.has(undefined);
  });

/** The header or the image file of each product in a folder or zip. A folder of many files is not searched. */
export function productsIn(root: string, listing: Listing): string[] {
  const found: string[] = [];
  let entries = 0;
  const search = (folder: string, depth: number): void => {
    const names = listing.list(folder).filter((name) => !isPassedOver(name));
    if ((entries += names.length) > SEARCH.entries) return;
    const bundle = bundleFilling(folder, listing, names);
    if (bundle) return void found.push(bundle.header);
    const extras = extrasAmong(names);
    const paths = names.filter((name) => !extras.has(name)).map((name) => join(folder, name));
    const images = paths.filter(
      (path) => isIn(listing, path) && (SCENE_FILE.test(path) || sidecarsOf(ENVI, path, listing).length > 0),
    );
    const isOne = isOneDelivery(images.map((path) => basename(path)));
    found.push(...images.sort().slice(0, isOne ? 1 : undefined));
    if (depth < SEARCH.depth) paths.filter((path) => !isIn(listing, path)).forEach((path) => search(path, depth + 1));
  };
  search(root, 0);
  return entries > SEARCH.entries ? [] : found;
}

/** The files that reading a scene may touch, its header or image first. There are none where it is gone. */
export function filesOfScene(path: string, listing: Listing): string[] {
  const bundle = bundleAt(path, listing);
  if (!bundle && !isIn(listing, path)) return [];
  const withSidecars = (image: string): string[] => [
    image,
    ...PRODUCTS.flatMap((product) => sidecarsOf(product, image, listing)),
  ];
  return [...new Set(bundle ? [bundle.header, ...bundle.images.flatMap(withSidecars)] : withSidecars(path))];
}

import { sort } from 'd3-array';
import { UserError } from '../../errors.ts';
import { openStoredImage, startOf } from '../formats/formats.ts';
import { findBand, noSuchBand, type StoredImage } from '../formats/stored-image.ts';
import { type Files, textOf } from './files.ts';
import type { Found } from './find.ts';
import { bundleAt, isCrossPolarised, sidecarsOf } from './layout.ts';
import type { Layer, Product } from './product.ts';
import { ENVI, PRODUCTS } from './products.ts';

/** `import` takes longer than decoding a chip, even for a module that is loaded already. */
const loaded = new Map<Product, ReturnType<NonNullable<Product['load']>> | undefined>();
const readerOf = (product: Product): ReturnType<typeof loaded.get> =>
  loaded.get(product) ?? loaded.set(product, product.load?.()).get(product);

/** Opens the wanted layer, under the names of them all. Co-polarised bands come first, since targets show best in them. */
async function openLayer(all: Layer[], wanted = '1'): Promise<StoredImage> {
  if (all.length === 0) throw new UserError('its image files are missing, as after a partial download');
  const layers = sort(all, ({ name }) => isCrossPolarised(name));
  const layer = wanted.toLowerCase() === 'iq' ? layers[0] : findBand(layers, wanted);
  if (!layer) throw noSuchBand(layers, wanted);
  const image = await layer.open();
  const band = findBand(image.bands, image.defaultBand ?? '1')!;
  if (wanted.toLowerCase() === 'iq' && band.channels.length !== 2) throw noSuchBand(layers, wanted);
  return { ...image, bands: layers.map(({ name }) => ({ ...band, name })), defaultBand: undefined };
}

async function openPixels(path: string, files: Files, band?: string): Promise<StoredImage> {
  const file = await files.open(path);
  for (const sidecar of sidecarsOf(ENVI, path, files)) {
    const header = await textOf(files, sidecar);
    if (/^\s*ENVI/.test(header)) return (await import('../formats/envi.ts')).open(file, header);
  }
  const start = startOf(file);
  if (!start.startsWith('\x89HDF')) return openStoredImage(file, start);
  return (await import('./nisar.ts')).open(file, (layers) => openLayer(layers, band));
}

/** The image of a product or of a plain file, with all that its tags and sidecars say. */
export async function openProduct({ files, main }: Found, band?: string): Promise<StoredImage> {
  const bundle = bundleAt(main, files);
  const layersOf = bundle && (await readerOf(bundle.product))?.layersOf;
  if (layersOf) return openLayer(await layersOf(bundle.header, files, bundle.images), band);

  let image = await openPixels(main, files, band);
  for (const product of PRODUCTS.filter(({ load }) => load)) {
    const sidecars = sidecarsOf(product, main, files);
    if (sidecars.length === 0 && !product.isTagged?.(image.tags ?? {})) continue;
    image = (await (await readerOf(product))?.describe?.(image, sidecars, files)) ?? image;
  }
  return image;
}

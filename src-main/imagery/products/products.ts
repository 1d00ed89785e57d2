// The products that are known. A row tells one by names and tags alone, and its code loads on first use.
import { basename, dirname, join, type ParsedPath } from 'node:path';
import type { Listing } from './files.ts';
import { CHIP_TAG, type Product } from './product.ts';

const TIFF = /\.tiff?$/i;
const TERRASAR_HEADER = /^(TSX|TDX|PAZ)1_SAR__.*\.xml$/i;

/** Sidecars of the images whose names match. */
const beside =
  (pattern: RegExp, names: (image: ParsedPath, listing: Listing) => string[]): Product['sidecars'] =>
  (image, listing) =>
    pattern.test(image.base) ? names(image, listing) : [];

/** ENVI's samples have no signature, and may have any name but that of a format which has one. */
export const ENVI: Product = {
  sidecars: beside(/^(?!.*\.(tiff?|png|jpe?g|bmp|ni?tf|npy|mat|h5|cos|zip|dim|hdr)$)/i, ({ base, name }) => [
    `${base}.hdr`,
    `${name}.hdr`,
    `${name}.HDR`,
  ]),
};

/** Where several describe one image, they do so in this order. */
export const PRODUCTS: Product[] = [
  ENVI,
  {
    sidecars: beside(/\.(tiff?|png|jpe?g|bmp)$/i, ({ base, name, ext }) => {
      const endings = [`.${ext[1]}${ext.at(-1)}w`, `${ext}w`, '.wld', '.prj'];
      const isUpperCase = ext === ext.toUpperCase();
      return [...endings.map((ending) => name + (isUpperCase ? ending.toUpperCase() : ending)), `${base}.aux.xml`];
    }),
    load: () => import('./world-file.ts'),
  },
  {
    bundle: {
      header: /^manifest\.safe$/i,
      imageFolder: () => 'measurement',
      images: /^s1.*\.tiff?$/i,
      fillsFolder: true,
    },
    sidecars: beside(/^s1[a-z]-.*\.tiff?$/i, ({ name }) => [join('..', 'annotation', `${name}.xml`)]),
    load: () => import('./sentinel-1.ts'),
  },
  {
    delivery: { images: /^(.+)\.(?:tiff?|ntf)$/i, extras: /^(.+)_(?:extended|digest|preview|thumb)\.\w+$/i },
    sidecars: beside(TIFF, ({ name }) => [`${name}_extended.json`]),
    isTagged: ({ ImageDescription: text }) => text?.startsWith('{') && /"collect"\s*:/.test(text),
    load: () => import('./capella.ts'),
  },
  {
    delivery: {
      images: /^(ICEYE.*)_(?:GRD|SLC)(_.*)?\.tiff?$/i,
      extras: /^(ICEYE.*)_(?:QLK|THM|CSI|VID|QUICKLOOK|THUMBNAIL)(_.*)?\.\w+$/i,
    },
    sidecars: beside(/^ICEYE.*\.tiff?$/i, ({ name }) => [`${name}.json`]),
    isTagged: (tags) => tags.ICEYE_PROPERTIES ?? (tags.SATELLITE_NAME?.startsWith('ICEYE') && tags.INCIDENCE_CENTER),
    load: () => import('./iceye.ts'),
  },
  {
    delivery: {
      images: /^(.+?)(?:_GEC|_SICD|_SIDD|_MM)*\.(?:tiff?|nitf)$/,
      extras: /^(.+?)(?:_CPHD|_MM)*(?:_METADATA\.json|\.stac(?:\.v2)?\.json|\.cphd|_CSI.*)$/,
    },
    sidecars: beside(TIFF, ({ name }) =>
      ['_METADATA.json', '.stac.v2.json'].map((ending) => name.replace(/(_GEC|_MM)+$/, '') + ending),
    ),
    load: () => import('./umbra.ts'),
  },
  { isTagged: (tags) => tags.DIMAP?.includes('<Dimap_Document'), load: () => import('./snap.ts') },
  {
    bundle: { header: /\.dim$/i, imageFolder: ({ name }) => `${name}.data`, images: /\.img$/i, fillsFolder: false },
    delivery: { images: /^(.+)\.dim$/i, extras: /^(.+)\.data$/i },
    load: () => import('./beam-dimap.ts'),
  },
  {
    bundle: {
      header: /^product\.xml$/i,
      imageFolder: () => '',
      images: /^(?!product\.).*\.tiff?$/i,
      fillsFolder: true,
    },
    sidecars: beside(/^imagery_..\.tiff?$/i, () => ['product.xml']),
    load: () => import('./radarsat-2.ts'),
  },
  {
    bundle: { header: TERRASAR_HEADER, imageFolder: () => 'IMAGEDATA', images: /\.(cos|tiff?)$/i, fillsFolder: true },
    sidecars: beside(/^IMAGE_.*\.(cos|tiff?)$/i, ({ dir }, listing) =>
      (basename(dir) === 'IMAGEDATA' ? listing.list(dirname(dir)) : [])
        .filter((name) => TERRASAR_HEADER.test(name))
        .map((name) => join('..', name)),
    ),
    load: () => import('./terrasar-x.ts'),
  },
  // NISAR is known by the signature of its file.
  {
    delivery: {
      images: /^(NISAR_.+)(?<!_QA_STATS)\.h5$/,
      extras: /^(NISAR_.+?)(?:_QA_\w+\.\w+|(?:_[A-Z]+)?\.(?!h5$).+)$/,
    },
  },
  { isTagged: (tags) => tags[CHIP_TAG], load: () => import('./exported-chip.ts') },
];

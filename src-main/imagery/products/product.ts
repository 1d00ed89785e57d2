// What each row of the table of products gives.
import type { ParsedPath } from 'node:path';
import type { StoredImage } from '../formats/stored-image.ts';
import type { Files, Listing } from './files.ts';

/** One band of a product that keeps its bands apart. Only the one that is wanted is opened. */
export interface Layer {
  name: string;
  open(): Promise<StoredImage>;
}

/** Adds what a vendor says of one image, given those of its sidecars that are there. */
export type Describe = (image: StoredImage, sidecars: string[], files: Files) => StoredImage | Promise<StoredImage>;

export type LayersOf = (header: string, files: Files, images: string[]) => Layer[] | Promise<Layer[]>;

/** A product of several images under one header. */
export interface Bundle {
  header: RegExp;
  /** Where its images lie, from the header's folder, and how they are named. */
  imageFolder: (header: ParsedPath) => string;
  images: RegExp;
  /** Whether the header's folder is the product, with all that is in it. */
  fillsFolder: boolean;
}

/** Images that come among other files. Names are of one delivery where their groups match the same text. */
export interface Delivery {
  images: RegExp;
  /** Previews, thumbnails and metadata. */
  extras: RegExp;
}

export interface Product {
  bundle?: Bundle;
  delivery?: Delivery;
  /** Where an image file's metadata may lie, from its own folder. */
  sidecars?: (image: ParsedPath, listing: Listing) => string[];
  /** Whether an image carries the metadata itself. */
  isTagged?: (tags: NonNullable<StoredImage['tags']>) => unknown;
  load?: () => Promise<{ describe?: Describe; layersOf?: LayersOf }>;
}

/** The tag in which an exported chip keeps its geometry. */
export const CHIP_TAG = 'Trihedral';

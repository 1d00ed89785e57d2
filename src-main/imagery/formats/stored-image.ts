import type { Geometry } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { Samples } from '../pixels.ts';
import type { RadarParameters, Raster, RasterInfo, Region } from '../raster.ts';

/** Reads the same window from each of the channels given. */
export type ReadChannels = (channels: number[], region: Region, step: number) => Samples[] | Promise<Samples[]>;

export interface Band {
  name: string;
  /** One channel, or the real and imaginary ones. */
  channels: number[];
  /** Such as `dB`, where the file names one. */
  unit?: string;
}

/** What a file says about its pixels. */
export interface Description {
  /** As the file states it. */
  geometry?: Geometry;
  /** Worked out from other facts, so that the user may overrule it. */
  derived?: Geometry;
  /** What was estimated from these pixels before they were saved. */
  estimated?: Geometry;
  radar?: RadarParameters;
  /** When it was collected, in a form that `Date` reads. With no zone, it is in UTC. */
  time?: string;
  parentScene?: string;
  /** Facts that are undefined or blank are left out. */
  metadata?: Record<string, string | number | undefined>;
  locate?: Raster['locate'];
  /** Whether it lies on a map's grid, and so no longer on the radar's. */
  isOnMap?: boolean;
}

/** What each format hands to `openRaster`, which picks the band and adds what the user says. */
export interface StoredImage extends Description, Pick<RasterInfo, 'format' | 'width' | 'height'> {
  /** Left out, it is one row. */
  block?: RasterInfo['block'];
  hasOverviews?: boolean;
  bands: Band[];
  /** The name of the band to read where the user picks none. Left out, it is the first. */
  defaultBand?: string;
  /** Whether the real values may be negative, and so may be decibels. */
  signed?: boolean;
  /** Text that the file carries for other programs, by name. Vendors describe their products in it. */
  tags?: Partial<Record<string, string>>;
  /** Its coordinate system, which a world file may need. */
  geoKeys?: Partial<Record<string, unknown>>;
  read: ReadChannels;
  close?: () => void;
}

/** Headers leave fields out, or fill them with NaN. */
const filled = <Fields extends object>(fields?: Fields): Partial<Fields> =>
  Object.fromEntries(
    Object.entries(fields ?? {}).filter(([, value]) => value !== undefined && !Number.isNaN(value)),
  ) as Partial<Fields>;

/** An image with more said of it. What is said later counts, field by field. */
export function described(image: StoredImage, more: Partial<StoredImage>): StoredImage {
  const merged = <Key extends keyof Description>(key: Key): object => ({
    ...(image[key] as object),
    ...filled(more[key] as object),
  });
  return {
    ...image,
    ...filled(more),
    geometry: merged('geometry'),
    derived: merged('derived'),
    radar: merged('radar'),
    metadata: { ...more.metadata, ...merged('metadata') },
  };
}

/** By its name, or its number from 1. */
export function findBand<Named extends { name: string }>(bands: Named[], wanted: string): Named | undefined {
  const named = bands.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  return named ?? (/^[1-9]\d*$/.test(wanted) ? bands.at(Number(wanted) - 1) : undefined);
}

export const noSuchBand = (bands: { name: string }[], wanted: string): UserError =>
  new UserError(`it has no band "${wanted}"; it offers ${bands.map(({ name }) => name).join(', ')}`);

/** One band for each name, over consecutive channels. */
export function bandsNamed(names: string[], complex = false): Band[] {
  return names.map((name, index) => ({ name, channels: complex ? [2 * index, 2 * index + 1] : [index] }));
}

export const numbered = (count: number): string[] => Array.from({ length: count }, (_, index) => String(index + 1));

/** Offers the first two bands as one complex band too, and reads that by default. */
export function withIq(image: StoredImage): StoredImage {
  const channels = image.bands.slice(0, 2).flatMap((band) => band.channels);
  return { ...image, bands: [...image.bands, { name: 'iq', channels }], defaultBand: 'iq' };
}

/** One real band for each name, but for pairs such as `I` and `Q` or `i_VV` and `q_VV`, which make a complex one. */
export function pairedBands(names: string[]): Band[] {
  const restOf = (name: string, part: RegExp): string | undefined => {
    const words = name.match(/[^\s_().-]+/g) ?? [];
    const rest = words.filter((word) => !part.test(word));
    return rest.length < words.length ? rest.join('_') : undefined;
  };
  const imaginaryRests = names.map((name) => restOf(name, /^(q|im|imag|imaginary|quadrature)$/i));
  const pairs = names.flatMap((name, real) => {
    const rest = restOf(name.replace(/in-?phase/i, 'i'), /^(i|re|real)$/i);
    const imaginary = rest === undefined ? -1 : imaginaryRests.indexOf(rest);
    return imaginary < 0 ? [] : [{ name: rest?.length ? rest : 'iq', channels: [real, imaginary] }];
  });
  const paired = new Set(pairs.flatMap(({ channels }) => channels));
  return [...pairs, ...bandsNamed(names).filter((_, channel) => !paired.has(channel))];
}

/** Where the real and the imaginary part lie in a record with these fields, if it is a complex number. */
export function complexPartsOf(fields: string[]): number[] | undefined {
  // h5py's `i` is the imaginary part, and not the in-phase one.
  const channels = pairedBands(fields.join() === 'r,i' ? ['re', 'im'] : fields).at(0)?.channels;
  return fields.length === 2 && channels?.length === 2 ? channels : undefined;
}

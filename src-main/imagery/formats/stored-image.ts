import type { Geometry } from '../../../src-preload/shared/terms.ts';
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
  geometry?: Geometry;
  radar?: RadarParameters;
  parentScene?: string;
  /** Facts that are undefined or blank are left out. */
  metadata?: Record<string, string | number | undefined>;
  locate?: Raster['locate'];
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
  read: ReadChannels;
  close?: () => void;
}

/** One band for each name, over consecutive channels. */
export function bandsNamed(names: string[], complex = false): Band[] {
  return names.map((name, index) => ({ name, channels: complex ? [2 * index, 2 * index + 1] : [index] }));
}

export const numbered = (count: number): string[] => Array.from({ length: count }, (_, index) => String(index + 1));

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

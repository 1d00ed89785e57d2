import type { Geometry, Origins } from '../../src-preload/shared/terms.ts';
import type { Pixels } from './pixels.ts';

/** Whole pixels, with x the column and y the row of the top left one. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What a file says of the radar signal, for fitting scattering centres. */
export interface RadarParameters {
  centreFrequencyHz?: number;
  bandwidthHz?: number;
  /** Set where SICD's `Sgn` is +1: the pixels are then the conjugates of those that the usual sign, −1, gives. */
  phaseSign?: 1;
}

export interface RasterInfo {
  /** A short lower-case name, such as `geotiff` or `phoenix`. */
  format: string;
  width: number;
  height: number;
  complex: boolean;
  /** The bands on offer, such as polarisations, and the one that is being read. */
  bands: string[];
  band: string;
  /** The unit in which the file is decoded: reads that are aligned to it cost least. */
  block: { width: number; height: number };
  /** Reads whose step is a power of two cost little, however large their region. */
  hasOverviews?: boolean;
  geometry: Geometry;
  origins: Origins;
  /** When it was collected: ISO 8601, in UTC. */
  time?: string;
  radar: RadarParameters;
  /** The larger scene that this image was cut from, where the file names one. */
  parentScene?: string;
  /** Further facts, under labels that an analyst can read. */
  metadata: Record<string, string>;
}

export interface LonLat {
  lon: number;
  lat: number;
}

/** One band of an image of any size and format, read by window. */
export interface Raster {
  info: RasterInfo;
  /** Reads a region that lies inside the image: every `step`-th pixel of every `step`-th row, from its corner. */
  read(region: Region, step?: number): Promise<Pixels>;
  /** The WGS84 position of a point in pixel edges, where (0.5, 0.5) is the first pixel's centre. */
  locate?: (x: number, y: number) => LonLat;
  close(): Promise<void>;
}

import { decode, encode } from 'cbor-x';
import type { Polygon } from '../../../src-preload/shared/areas.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';

/** Polygons in degrees of longitude and latitude, or in the pixels of one scene. */
export interface Shape {
  isOnEarth: boolean;
  polygons: Polygon[];
}

type Packed = { isOnEarth: boolean; polygons: Float64Array[][] };

/** A coastline has millions of points, so only worker threads see it as anything but bytes. */
export function packed({ isOnEarth, polygons }: Shape): Uint8Array {
  const flat = (ring: Point[]): Float64Array => new Float64Array(2 * ring.length).map((_, i) => ring[i >> 1][i % 2]);
  return new Uint8Array(encode({ isOnEarth, polygons: polygons.map((rings) => rings.map(flat)) } satisfies Packed));
}

export function unpacked(bytes: Uint8Array): Shape {
  const { isOnEarth, polygons } = decode(bytes) as Packed;
  const points = (ring: Float64Array): Point[] =>
    Array.from({ length: ring.length / 2 }, (_, i) => [ring[2 * i], ring[2 * i + 1]]);
  return { isOnEarth, polygons: polygons.map((rings) => rings.map(points)) };
}

import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Placement } from './simulate.ts';
import { VEHICLES } from './vehicles.ts';

/** The demo's first model knows every type but the last. */
export const KNOWN_TYPES = VEHICLES.slice(0, -1);
export const NEW_TYPE = VEHICLES[KNOWN_TYPES.length];

/** In pixels. Parking places are far enough apart, and from the edge, that each chip holds one vehicle and whole ground. */
export const PITCH = 128;
export const MARGIN = 20;

/** A scene is a grid of parking places, with some vehicles of the new type and some of each known one. */
export interface Layout {
  name: string;
  columns: number;
  rows: number;
  newCount: number;
  knownCount: number;
  seed: number;
}

/** The first has enough aspects of the new type to learn it and test it. The second is there to be recognised. */
export const SCENES: Layout[] = [
  { name: 'Day 1', columns: 11, rows: 7, newCount: 36, knownCount: 5, seed: 1 },
  { name: 'Day 2', columns: 5, rows: 4, newCount: 8, knownCount: 2, seed: 0.5 },
];

/** Where each vehicle of a scene stands. */
export function placementsOf({ columns, rows, newCount, knownCount, seed }: Layout): Placement[] {
  const random = randomLcg(seed);
  const places = shuffler(random)(range(columns * rows));
  return VEHICLES.flatMap((vehicle) => {
    const count = vehicle === NEW_TYPE ? newCount : knownCount;
    return places.splice(0, count).map((place, index) => ({
      vehicle,
      x: MARGIN + ((place % columns) + 0.38 + 0.24 * random()) * PITCH,
      y: MARGIN + (Math.floor(place / columns) + 0.42 + 0.2 * random()) * PITCH,
      headingDeg: (360 * (index + random())) / count,
    }));
  });
}

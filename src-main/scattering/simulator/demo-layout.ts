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
  time: string;
  /** How far its file puts it from where it is, in metres east and north. */
  errorM: [number, number];
  /** The earlier pass, whose vehicles of known types stay, but for those of the first. */
  follows?: Layout;
}

export const SITE_NAME = 'Simulated depot';

const DAY_1: Layout = {
  ...{ name: 'Day 1', columns: 11, rows: 7, newCount: 36, knownCount: 5, seed: 1 },
  ...{ time: '2026-03-02T05:40:00.000Z', errorM: [0, 0] },
};

/**
 * The first has enough aspects of the new type to learn it and test it. By the second all of those have gone, so the
 * ones that are there to be recognised were never trained on.
 */
export const SCENES: Layout[] = [
  DAY_1,
  {
    ...{ ...DAY_1, name: 'Day 2', newCount: 8, knownCount: 0, seed: 0.5 },
    ...{ time: '2026-03-03T05:52:00.000Z', errorM: [6, -4], follows: DAY_1 },
  },
];

const placeOf = ({ x, y }: Placement, columns: number): number =>
  Math.floor((y - MARGIN) / PITCH) * columns + Math.floor((x - MARGIN) / PITCH);

/** Where each vehicle of a scene stands. */
export function placementsOf({ columns, rows, newCount, knownCount, seed, follows }: Layout): Placement[] {
  const random = randomLcg(seed);
  const earlier = follows ? placementsOf(follows) : [];
  const taken = new Set(earlier.map((placement) => placeOf(placement, columns)));
  const places = shuffler(random)(range(columns * rows).filter((place) => !taken.has(place)));
  const arrivals = VEHICLES.flatMap((vehicle) => {
    const count = vehicle === NEW_TYPE ? newCount : knownCount;
    return places.splice(0, count).map((place, index) => ({
      vehicle,
      x: MARGIN + ((place % columns) + 0.38 + 0.24 * random()) * PITCH,
      y: MARGIN + (Math.floor(place / columns) + 0.42 + 0.2 * random()) * PITCH,
      headingDeg: (360 * (index + random())) / count,
    }));
  });
  return [...earlier.filter(({ vehicle }) => KNOWN_TYPES.indexOf(vehicle) > 0), ...arrivals];
}

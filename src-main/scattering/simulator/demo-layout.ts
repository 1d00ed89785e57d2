import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Placement } from './simulate.ts';
import { VEHICLES } from './vehicles.ts';

/** The demo's first model knows every type but the last. */
export const KNOWN_TYPES = VEHICLES.slice(0, -1);
export const NEW_TYPE = VEHICLES[KNOWN_TYPES.length];

/** The scene is a grid of parking places, far enough apart that each chip holds one vehicle. */
export const GRID = { columns: 11, rows: 7, pitch: 128 };

/** The new type needs enough aspects to be learned, with a fifth left over for the test. */
const NEW_COUNT = 36;
const KNOWN_COUNT = 5;

/** Where each vehicle of the scene stands. */
export function scenePlacements(seed: number): Placement[] {
  const random = randomLcg(seed);
  const places = shuffler(random)(range(GRID.columns * GRID.rows));
  return VEHICLES.flatMap((vehicle) => {
    const count = vehicle === NEW_TYPE ? NEW_COUNT : KNOWN_COUNT;
    return places.splice(0, count).map((place, index) => ({
      vehicle,
      x: ((place % GRID.columns) + 0.38 + 0.24 * random()) * GRID.pitch,
      y: (Math.floor(place / GRID.columns) + 0.42 + 0.2 * random()) * GRID.pitch,
      headingDeg: (360 * (index + random())) / count,
    }));
  });
}

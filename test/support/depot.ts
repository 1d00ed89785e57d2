// A small site of simulated vehicles, for tests that need no data.
import { range } from 'd3-array';
import { join } from 'node:path';
import { amplitudeOf } from '../../src-main/imagery/pixels.ts';
import { simulateChips } from '../../src-main/scattering/simulator/demo-data.ts';
import { landscape, writePass } from './passes.ts';

const CHIPS = simulateChips({ type: 0, count: 8, seed: 3 }).map(({ chip }) => ({ ...chip, values: amplitudeOf(chip) }));

/** Two rows of four parking places, in metres east and north. */
export const PLACES = range(8).map((place) => [24 * (place % 4) - 36, place < 4 ? 14 : -14]);

/** Each day has its own look, grid and error of position. */
const DAYS = [
  { bearingDeg: 80, spacingM: 0.3, turnDeg: 0, errorM: [-5, 6] },
  { bearingDeg: 260, spacingM: 0.25, turnDeg: 25, errorM: [8, -3] },
  { bearingDeg: 170, spacingM: 0.3, turnDeg: -15, errorM: [0, 9] },
];

/** Writes the pass of a day from 0 to 2, with vehicles in these places. It is dated from 2 March 2026 on. */
export function writeDay(folder: string, day: number, places: number[], more = {}) {
  const path = join(folder, `day ${day + 1}.tif`);
  const vehicles = places.map((place) => ({ at: PLACES[place], chip: CHIPS[(place + 3 * day) % CHIPS.length] }));
  const common = { clutter: CHIPS[0], ground: landscape(0.3), sideM: 120, seed: Math.sqrt(day + 2) % 1 || 0.1 };
  writePass(path, { ...common, ...DAYS[day], vehicles, time: `2026-03-0${day + 2}`, ...more });
  return path;
}

/** The place of something that a day's pass puts at these metres. */
export const placeAt = (day: number, [east, north]: number[]) =>
  PLACES.findIndex((at) => Math.hypot(at[0] + DAYS[day].errorM[0] - east, at[1] + DAYS[day].errorM[1] - north) < 3);

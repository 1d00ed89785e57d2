import { histogramOf, RankCurve, type Levels } from './levels.ts';

export interface Place {
  x: number;
  y: number;
}

export interface Mass extends Place {
  mass: number;
}

/** Pixels are ranked among those this near the middle of the chip. */
const RANKED_REACH = 44;

/** Pixels count as bright from this rank on, and the more so the higher they rank. */
const BRIGHT_RANK = 0.9;
export const brightnessAt = (rank: number): number => Math.max((rank - BRIGHT_RANK) / (1 - BRIGHT_RANK), 0) ** 2;
const brightness = new RankCurve(brightnessAt);

/** Brightness is summed in cells of 4 × 4 pixels. Speckle seldom puts more than this into one. */
const CELL_SIDE = 4;
const SPECKLE_PER_CELL = 2;

/** The search starts wide, to reach a target that is well off centre, and narrows to leave out its neighbours. */
const SEARCH_SIGMAS = [24, 16, 14, 14];

/** The cells that are brighter than speckle. */
export function brightMassesOf(levels: Levels): Mass[] {
  const { width, height, values } = levels;
  const table = brightness.table(histogramOf(levels, width >> 1, height >> 1, RANKED_REACH));
  const masses: Mass[] = [];
  for (let top = 0; top + CELL_SIDE <= height; top += CELL_SIDE) {
    for (let left = 0; left + CELL_SIDE <= width; left += CELL_SIDE) {
      let mass = -SPECKLE_PER_CELL;
      for (let row = 0, at = top * width + left; row < CELL_SIDE; row++, at += width) {
        mass += table[values[at]] + table[values[at + 1]] + (table[values[at + 2]] + table[values[at + 3]]);
      }
      if (mass > 0) masses.push({ x: left + (CELL_SIDE - 1) / 2, y: top + (CELL_SIDE - 1) / 2, mass });
    }
  }
  return masses;
}

export const middleOf = ({ width, height }: Levels): Place => ({ x: (width - 1) / 2, y: (height - 1) / 2 });

/** Mean shift from the middle of the chip, a step for each sigma. It gives the mass under the last Gaussian too. */
export function meanShift(levels: Levels, masses: Mass[], sigmas: number[]): Mass {
  let mode = { ...middleOf(levels), mass: 0 };
  for (const sigma of masses.length > 0 ? sigmas : []) {
    let sumX = 0;
    let sumY = 0;
    let total = 0;
    for (const { x, y, mass } of masses) {
      const weight = mass * Math.exp(-((x - mode.x) ** 2 + (y - mode.y) ** 2) / (2 * sigma ** 2));
      sumX += weight * x;
      sumY += weight * y;
      total += weight;
    }
    mode = { x: sumX / total, y: sumY / total, mass: total };
  }
  return mode;
}

/** The pixel at the centre of the bright mass that is nearest to the middle of the chip. */
export function centreOf(levels: Levels, masses = brightMassesOf(levels)): Place {
  const { x, y } = meanShift(levels, masses, SEARCH_SIGMAS);
  return { x: Math.round(x), y: Math.round(y) };
}

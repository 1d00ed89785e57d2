import { sum } from 'd3-array';
import { cellsApart, type Aperture, type Centre } from './model.ts';
import type { Fitted } from './refine.ts';

/**
 * What a line must explain beyond a point, in grains of speckle, or speckle turns half the points into lines. It rises
 * with the logarithm of the length, since speckle has more ways to look like a long line.
 */
const LINE_PRICE = 1.4;
const LENGTH_PRICE = 0.4;

/** A line of one cell must also gain this share of its own energy, or the least defocus makes a line of every strong point. */
const LINE_SHARE = 0.03;

/** Weighs fits of different shapes against each other. */
export class Judge {
  readonly #aperture: Aperture;
  readonly #coherent: boolean;
  readonly #clutterPower: number;
  readonly #grain: number;

  constructor(aperture: Aperture, coherent: boolean, clutterPower: number, grain: number) {
    this.#aperture = aperture;
    this.#coherent = coherent;
    this.#clutterPower = clutterPower;
    this.#grain = grain;
  }

  #lengthPrice({ length, real, imaginary }: Centre): number {
    if (length === 0) return 0;
    const cells = length * this.#aperture.cross.width;
    const ownEnergy = (real ** 2 + imaginary ** 2) / cells;
    const ofSpeckle = (LINE_PRICE + LENGTH_PRICE * Math.log(cells)) * this.#clutterPower;
    return this.#grain * (ofSpeckle + (LINE_SHARE * ownEnergy) / cells);
  }

  /** The energy that a fit explains, less the price of its lines. */
  score({ centres, gain }: Fitted): number {
    // Without phase, nothing cancels and nothing is told apart within a resolution cell.
    const isImpossible = (a: Centre): boolean =>
      a.real <= 0 || centres.some((b) => b !== a && cellsApart(a, b, this.#aperture) < 1);
    if (!this.#coherent && centres.some(isImpossible)) return -Infinity;
    return gain - sum(centres, (centre) => this.#lengthPrice(centre));
  }
}

// What a class can expect of a new chip of its own, measured by leaving out one training chip at a time.
import { maxIndex, median, quantile } from 'd3-array';
import { Atoms, fitOf } from './atoms.ts';
import type { Field } from './field.ts';
import { chipCountOf, type RegisteredPart, type Views } from './part.ts';

export interface Expectation {
  /** The fit that half of the chips reach. */
  usualFit: number;
  /** The fit, and the log of the window's energy, that nine chips in ten reach. */
  lowFit: number;
  lowEnergy: number;
}

/** Finite for a blank window, and then far below that of any other. */
export const logEnergyOf = (energy: number): number => Math.log(energy + 1e-6);

const LOW_QUANTILE = 0.1;

/** A class of a few chips can hardly measure its fit, so these values are mixed in with the weight of two chips. */
const PRIOR = { usualFit: 1.5, lowFit: 1.2 };
const PRIOR_CHIPS = 2;

/** `fields` are some of the `chipCount` chips that were just learned. The earlier part speaks for the others. */
export function expectationOf(
  views: Views,
  { fields, chipCount }: { fields: Field[]; chipCount: number },
  earlier?: RegisteredPart,
): Expectation {
  using atoms = new Atoms(views);
  const seen = atoms.match(fields);
  const nearest = seen.map((match) => atoms.prototypeOf(match.atoms[maxIndex(match.weights)]));
  const withoutPrototype = atoms.match(fields, nearest);

  // Taking a chip out of a mean of n moves that mean n / (n − 1) times as far from it. Other prototypes may be nearer.
  const fits = seen.map((match, i) => {
    const members = views.chipCounts[nearest[i]];
    return Math.max(fitOf(match.explained) + 2 * Math.log(1 - 1 / members), fitOf(withoutPrototype[i].explained));
  });
  const lowEnergy = quantile(seen, LOW_QUANTILE, (match) => logEnergyOf(match.energy))!;

  const prior = earlier?.expected ?? { ...PRIOR, lowEnergy };
  // One chip alone leaves nothing to measure against.
  if (chipCountOf(views) === 1) return prior;
  const priorChips = earlier ? chipCountOf(earlier) : PRIOR_CHIPS;
  const blended = (value: number, priorValue: number): number =>
    (chipCount * value + priorChips * priorValue) / (chipCount + priorChips);
  return {
    usualFit: blended(median(fits)!, prior.usualFit),
    lowFit: blended(quantile(fits, LOW_QUANTILE)!, prior.lowFit),
    lowEnergy: blended(lowEnergy, prior.lowEnergy),
  };
}

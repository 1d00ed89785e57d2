// What a class can expect of a new chip of its own, measured by leaving out one training chip at a time.
import { median, quantile, sum } from 'd3-array';
import { Atoms, fitOf } from './atoms.ts';
import type { Field } from './field.ts';
import type { RegisteredPart, Views } from './part.ts';

export interface Expectation {
  /** The fit that half of the chips reach. */
  usualFit: number;
  /** The fit, and the log of the window's energy, that nine chips in ten reach. */
  lowFit: number;
  lowEnergy: number;
}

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
  const atoms = new Atoms(views);
  const seen = atoms.match(fields);
  const nearest = seen.map((match) => match.atoms[0] % views.chipCounts.length);
  const withoutPrototype = atoms.match(fields, nearest);
  atoms.dispose();

  // Taking a chip out of a mean of n moves that mean n / (n − 1) times as far from it. Other prototypes may be nearer.
  const fits = seen.map((match, i) => {
    const members = views.chipCounts[nearest[i]];
    return Math.max(fitOf(match.explained) + 2 * Math.log(1 - 1 / members), fitOf(withoutPrototype[i].explained));
  });
  const lowEnergy = quantile(seen, LOW_QUANTILE, (match) => Math.log(match.energy))!;

  const prior = earlier?.expected ?? { ...PRIOR, lowEnergy };
  const priorChips = earlier ? sum(earlier.chipCounts) : PRIOR_CHIPS;
  const blended = (value: number, priorValue: number): number =>
    (chipCount * value + priorChips * priorValue) / (chipCount + priorChips);
  return {
    usualFit: blended(median(fits)!, prior.usualFit),
    lowFit: blended(quantile(fits, LOW_QUANTILE)!, prior.lowFit),
    lowEnergy: blended(lowEnergy, prior.lowEnergy),
  };
}

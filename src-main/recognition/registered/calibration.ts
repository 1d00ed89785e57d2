// What views can expect of a new target, measured by leaving out one group of look-alike chips at a time.
import { median, quantile, sum } from 'd3-array';
import { Atoms, fitOf } from './atoms.ts';
import {
  chipCountOf,
  NEEDED_FIT_SHARE,
  RIGID_FIT,
  type CalibratedViews,
  type Calibration,
  type Views,
} from './class-model.ts';
import type { Field } from './field.ts';

const LOW_QUANTILE = 0.1;

/** A class of a few groups can hardly measure its fit, so it counts one more group, of a class that is just rigid. */
const PRIOR: Calibration = { usualFit: RIGID_FIT, lowFit: NEEDED_FIT_SHARE * RIGID_FIT };

/** A training chip that stands for its group. */
export interface HeldOut {
  field: Field;
  /** For each prototype, how many of its chips are of that group. */
  shares: number[];
}

/** `heldOut` is a sample of the `groupCount` groups that were just learned. The earlier views speak for the others. */
export function calibrationOf(
  views: Views,
  heldOut: HeldOut[],
  groupCount: number,
  earlier?: CalibratedViews,
): Calibration {
  using atoms = new Atoms(views);
  const fields = heldOut.map(({ field }) => field);
  const own = heldOut.map(({ shares }) => new Set([...shares.keys()].filter((prototype) => shares[prototype] > 0)));
  const [seen, unseen] = [atoms.match(fields), atoms.match(fields, own)];

  // Taking m chips out of a mean of n moves that mean n / (n − m) times as far from them. Other prototypes may be nearer.
  const fits = heldOut.map(({ shares }, i) => {
    const share = sum(shares) / sum(own[i], (prototype) => views.chipCounts[prototype]);
    return Math.max(fitOf(seen[i].explained) + 2 * Math.log(Math.max(1 - share, 0)), fitOf(unseen[i].explained));
  });

  // One group alone leaves nothing to measure against.
  if (!earlier && groupCount === 1) return PRIOR;
  const measured = { usualFit: median(fits)!, lowFit: quantile(fits, LOW_QUANTILE)! };
  return earlier
    ? blended(measured, groupCount, earlier.expected, chipCountOf(earlier))
    : blended(measured, groupCount, PRIOR, 1);
}

export function blended(one: Calibration, weight: number, other: Calibration, otherWeight: number): Calibration {
  const mean = (name: keyof Calibration): number =>
    (weight * one[name] + otherWeight * other[name]) / (weight + otherWeight);
  return { usualFit: mean('usualFit'), lowFit: mean('lowFit') };
}

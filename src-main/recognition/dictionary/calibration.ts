// The paper names the best class and stops. This adds "unknown" and probabilities, from each class's own chips alone.
import { deviation, minIndex, quantile } from 'd3-array';
import { solve } from '../../tensor/kernels.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import { decide } from '../open-set.ts';
import type { Prediction } from '../recogniser.ts';
import { floatsOf } from './solver.ts';

/** How a class treats unseen chips of its own. */
export interface Calibration {
  /** It leaves less than this share of the contrast unexplained in nearly all of them. */
  limit: number;
  /** Odds fall with this power of the measure. */
  sharpness: number;
}

/** Stands in for what a few chips cannot measure: two more chips, which may go unexplained and vary widely. */
const PRIOR = { count: 2, limit: 1, spread: 0.3 };

/** The share of a class's own chips that stay below its limit. */
const KEPT_SHARE = 0.99;

/** The best class must lead the next by this log ratio, times the share of a chip that it is sure to explain. */
const LEAD = 0.04;

/** Sharpness is this, times √chips, over the spread of the log shares. Fitted on held-out training chips. */
const SHARPNESS = 0.7;

/** Avoids 0 / 0 where the atoms reproduce a chip exactly, as they do in a small class. */
const LEAVE_OUT_RIDGE = 1e-4;

/** `known` for a chip with nothing in it, and the least for any. */
const BLANK_KNOWN = -10;

/**
 * For each unit chip y, its squared distance from the atoms once its own share is taken out of them: what the class
 * would leave of a chip that it had not seen. `u` [chips, rank] is YQᵀ, for an orthonormal basis Q of the atoms.
 * Least squares puts a = u(UᵀU)⁻¹ of y into Q, and with c = u − a the squared distance from Q − aᵀy comes to
 * 1 / (1 + ‖c‖² + (u · c)² / (1 − ‖u‖²)). `earlierMoment` [rank, rank] is the part of UᵀU from chips that are gone.
 */
export function leaveOneOutErrors(u: Tensor2D, earlierMoment: Tensor2D): Float32Array {
  const moment = tf.matMul(u, u, true).add(earlierMoment).add<Tensor2D>(tf.eye(u.shape[1]).mul(LEAVE_OUT_RIDGE));
  const c = u.sub(solve(moment, u.transpose()).transpose());
  const seenErrors = tf.sub(1 + LEAVE_OUT_RIDGE, u.square().sum(1));
  return floatsOf(c.square().sum(1).add(u.mul(c).sum(1).square().div(seenErrors)).add(1).reciprocal());
}

export function calibrationOf(unexplained: Float32Array): Calibration {
  const shares = unexplained.map((share) => Math.min(share, 1));
  const count = PRIOR.count + shares.length;
  const withPrior = (prior: number, measured = prior): number =>
    (PRIOR.count * prior + shares.length * measured) / count;
  return {
    limit: withPrior(PRIOR.limit, quantile(shares, KEPT_SHARE)),
    sharpness: (SHARPNESS * Math.sqrt(count)) / withPrior(PRIOR.spread, deviation(shares.map(Math.log))),
  };
}

/** Equation 12 on a chip's positive measures and its contrasts, one of each for every class, with how sure that is. */
export function predictionOf(measures: number[], contrasts: number[], calibrations: Calibration[]): Prediction {
  if (contrasts[minIndex(measures)] === 0) {
    return { best: 0, known: BLANK_KNOWN, probabilities: new Float32Array(measures.length).fill(1 / measures.length) };
  }
  const prediction = decide(
    measures.map((measure) => -Math.log(measure)),
    {
      fitMargin: (best) => Math.log((calibrations[best].limit * contrasts[best]) / measures[best]),
      neededLead: (best) => LEAD * (1 - calibrations[best].limit),
      // A comparison is only as sure as the less sure of its two classes.
      sharpness: (best, other) => Math.min(calibrations[best].sharpness, calibrations[other].sharpness),
      needsBoth: true,
    },
  );
  return { ...prediction, known: Math.max(prediction.known, BLANK_KNOWN) };
}

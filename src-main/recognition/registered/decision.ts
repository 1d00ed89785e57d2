// From a comparison of established classes, provisional ones and negative examples to one answer.
import { max, sum } from 'd3-array';
import { softmax } from '../softmax.ts';
import type { Candidate } from './candidates.ts';
import { shortfallOf } from './class-model.ts';
import { Comparison, KNOWN_SHARPNESS, neededFitOf, SURE_LOG_ODDS, type Evidence } from './comparison.ts';

export interface Decision {
  best: Candidate;
  known: number;
  possibly: boolean;
  /** By class. What they leave of 1 is the chance of none of them. */
  probabilities: Map<number, number>;
  /** Why more evidence might change it: no class takes the chip, it fits poorly, or views are not enough. */
  doubts: { known: boolean; fit: boolean; views: boolean };
}

/** For candidates of which at least one is a class. */
export function decisionOf(candidates: Candidate[], evidence: Evidence): Decision {
  const comparison = new Comparison(candidates, evidence);
  const [established, provisional] = [comparison.ofKind('established'), comparison.ofKind('provisional')];
  const classes = [...established, ...provisional];

  // Established classes answer first. To take a chip from one whose views tell little, a provisional class must win the
  // more surely the smaller it is, since a few descriptors place it badly.
  let answer = comparison.contest(classes);
  const { sharpness } = answer;
  const logitOf = (index: number, biased = true): number => comparison.logitOf(index, sharpness, { biased });
  if (established.length > 0 && provisional.length > 0) {
    const earlier = comparison.contest(established);
    const doubt =
      shortfallOf(candidates[answer.best].appearance) ** 2 * Math.sqrt(1 - comparison.trustIn(earlier.best));
    const isOutdone = logitOf(answer.best) - logitOf(earlier.best) > SURE_LOG_ODDS * doubt;
    if (earlier.known >= 0 && !isOutdone) answer = earlier;
  }
  const best = candidates[answer.best];
  const top = logitOf(answer.best);

  const against = comparison
    .ofKind('negative')
    .filter((index) => (candidates[index].owner ?? best.owner) === best.owner);
  const clearance = logitOf(answer.best, false) - (max(against, (index) => logitOf(index)) ?? -Infinity);
  const isTarget = Math.min(answer.known, clearance / KNOWN_SHARPNESS);

  const logits = new Map<number, number>();
  for (const index of classes) {
    const owner = candidates[index].owner!;
    logits.set(owner, Math.max(logits.get(owner) ?? -Infinity, Math.min(logitOf(index), top)));
  }
  const shares = softmax([...logits.values()]);
  const [anyClass] = softmax([KNOWN_SHARPNESS * isTarget, 0]);
  const peers = best.kind === 'established' ? new Set(established.map((index) => candidates[index].owner)) : logits;
  const share = Math.max(...shares) / sum(logits.keys(), (owner, i) => (peers.has(owner) ? shares[i] : 0));
  // Where all the other classes together are likelier than the best, the model cannot tell them apart.
  const distinctness = Math.log(share / Math.max(1 - share, Number.MIN_VALUE));
  const known = distinctness < 0 ? Math.min(isTarget, distinctness / KNOWN_SHARPNESS) : isTarget;

  const isPlausible = best.kind === 'provisional' ? KNOWN_SHARPNESS * isTarget > -SURE_LOG_ODDS : isTarget >= 0;
  // The descriptor's margin is seldom over 1, and has the weight that views lack.
  const trust = comparison.trustIn(answer.best);
  const mayDescriptorOutweigh = trust * Math.abs(answer.known) < 1 - trust;
  // A chip that an established class takes is settled sooner where the descriptor would count for less.
  const isTaken = answer.known >= 0 && best.kind === 'established';
  const sureLogOdds = SURE_LOG_ODDS * (isTaken ? comparison.descriptorWeight : 1);
  const { whole } = evidence;
  return {
    best,
    known,
    possibly: known < 0 && clearance >= 0 && isPlausible,
    probabilities: new Map([...logits.keys()].map((owner, i) => [owner, anyClass * shares[i]])),
    doubts: {
      known: answer.known < 0,
      fit: answer.known < 0 || whole[answer.best].score < neededFitOf(best.appearance.whole.expected),
      views: mayDescriptorOutweigh || Math.min(distinctness, Math.abs(clearance)) < sureLogOdds,
    },
  };
}

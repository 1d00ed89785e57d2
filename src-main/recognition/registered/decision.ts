// Turns what each class's views and descriptors say of a chip into an answer.
import { greatest, max, maxIndex, min, range, sum } from 'd3-array';
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import { warpOf } from '../../preprocess/frame.ts';
import type { Likeness } from '../descriptor/discriminant.ts';
import { decide } from '../open-set.ts';
import { softmax } from '../softmax.ts';
import { fitOf } from './atoms.ts';
import { logEnergyOf } from './calibration.ts';
import type { Candidate } from './candidates.ts';
import { shortfallOf, type Calibration } from './class-model.ts';
import type { Layer } from './field.ts';
import { CLEAR_GAP, type Matcher, type Score } from './matching.ts';

/** New chips come from other passes than the training chips did, and need reach only this share of the usual fit. */
const NEEDED_FIT_SHARE = 0.8;

/** Ground has far less energy than any target. A window counts as faint from this far, in logs, below the class's. */
const FAINT_GAP = 0.5;

/** Views alone say what is unknown for a class whose held-out groups nearly all reach this fit. */
export const RIGID_FIT = 1.5;

/** The log odds that a unit of score is worth: between classes whose views are alike, and more for each unit apart. */
const SHARPNESS = { least: 3.5, bySeparation: 30 };

/** A chip this many standard deviations beyond a class's held-out groups is no member. Each is worth 2 in log odds. */
const MAX_DEVIATIONS = 2.5;

/** The log odds of a learned class against none of them that a unit of `known` is worth. */
const KNOWN_SHARPNESS = 12;

/** Past these log odds a doubt is no longer worth more work. */
const SURE_LOG_ODDS = 4;

export interface Evidence {
  geometry: Geometry;
  /** By candidate. The returns are matched only where the whole field leaves doubt, and so is the descriptor. */
  whole: Score[];
  returns?: Score[];
  /** The chip's ground was uneven, so its brightest pixels may be ground too. */
  isEvened?: boolean;
  likeness?: { [Field in keyof Likeness]: (number | undefined)[] };
}

export interface Decision {
  best: Candidate;
  known: number;
  possibly: boolean;
  /** By class. What they leave of 1 is the chance of none of them. */
  probabilities: Map<number, number>;
  /** Whether more evidence might change it: where the chip fits poorly, and where views are not enough. */
  doubts: { fit: boolean; views: boolean };
}

const neededFitOf = ({ usualFit, lowFit }: Calibration): number => Math.min(NEEDED_FIT_SHARE * usualFit, lowFit);
const clamped = (value: number): number => Math.min(Math.max(value, 0), 1);

/** What one chip's evidence says of the candidates at one scale. They are named by their places. */
class Comparison {
  readonly #candidates: Candidate[];
  readonly #evidence: Evidence;
  readonly #layers: [Layer, weight: number][];
  readonly #scores: number[];
  readonly #descriptorWeight: number;

  constructor(candidates: Candidate[], evidence: Evidence) {
    this.#candidates = candidates;
    this.#evidence = evidence;
    const surplus = (layer: Layer): number => {
      const best = greatest(range(candidates.length), (index) => evidence[layer]![index].score)!;
      const { expected, options } = candidates[best].matchers[layer]!;
      return evidence[layer]![best].score - options.bias - expected.usualFit;
    };
    // The returns count where they fit clearly better than the whole field, as they do when the ground hides the shadow.
    const share = evidence.returns ? clamped((surplus('returns') - surplus('whole') - CLEAR_GAP) / (2 * CLEAR_GAP)) : 0;
    this.#layers =
      share > 0
        ? [
            ['whole', 1 - share],
            ['returns', share],
          ]
        : [['whole', 1]];
    this.#scores = candidates.map((_, index) => this.#blend(index, (_, { score }) => score));
    // On other ground or in another stretch the descriptor is like no class's, and views that can be trusted know better.
    const isStray = (min(evidence.likeness?.deviations ?? [], (value) => value) ?? 0) > MAX_DEVIATIONS;
    this.#descriptorWeight = isStray ? 1 - this.trustIn(maxIndex(this.#scores)) : 1;
  }

  #blend(index: number, valueOf: (matcher: Matcher, score: Score, layer: Layer) => number): number {
    return sum(
      this.#layers,
      ([layer, weight]) =>
        weight * valueOf(this.#candidates[index].matchers[layer]!, this.#evidence[layer]![index], layer),
    );
  }

  #fit(index: number): number {
    return this.#blend(index, ({ options }, { score, match }) =>
      match ? fitOf(match.explained) : score - options.bias,
    );
  }

  #separation(index: number, rival: number): number {
    return this.#blend(index, (matcher, _, layer) => matcher.separationFrom(this.#candidates[rival].matchers[layer]!));
  }

  #bias(index: number): number {
    return this.#candidates[index].matchers.whole.options.bias;
  }

  #rivalOf(index: number, among: number[]): number | undefined {
    const others = among.filter((other) => this.#candidates[other].owner !== this.#candidates[index].owner);
    return greatest(others, (other) => this.#scores[other]);
  }

  /** How far views can be trusted to tell a class's members from all else, from 0 to 1. */
  trustIn(index: number): number {
    return clamped(this.#candidates[index].appearance.whole.expected.lowFit / RIGID_FIT) ** 2;
  }

  /** Views count for more the farther the leading two stand apart, and the more fully the leader fits this chip. */
  sharpnessAmong(among: number[]): number {
    const leader = greatest(among, (index) => this.#scores[index])!;
    const rival = this.#rivalOf(leader, among);
    const reached = clamped(this.#fit(leader) / this.#blend(leader, ({ expected }) => expected.usualFit));
    const separation = rival === undefined ? this.trustIn(leader) : this.#separation(leader, rival);
    return SHARPNESS.least + SHARPNESS.bySeparation * separation * reached ** 2 * this.trustIn(leader);
  }

  logitOf(index: number, sharpness: number, { biased = true } = {}): number {
    const score = this.#scores[index] - (biased ? 0 : this.#bias(index));
    return sharpness * score + this.#descriptorWeight * (this.#evidence.likeness?.logProbabilities[index] ?? 0);
  }

  /** A member fits its class well, and leads the runner-up by half their separation. A chip of another class does not. */
  #viewMargin(best: number, rival?: number): number {
    const { kind, appearance } = this.#candidates[best];
    const faintness = this.#blend(best, ({ expected }, { match }) =>
      match ? Math.max(expected.lowEnergy - FAINT_GAP - logEnergyOf(match.energy), 0) : 0,
    );
    // A warp to another depression cannot undo layover, so less is asked of a chip by as much as it was warped.
    const allowance = Math.min(Math.abs(Math.log(warpOf(this.#evidence.geometry, appearance.frame).shadow)), CLEAR_GAP);
    const margin = (neededFit: number, lead?: { rival: number; needed: number }): number => {
      const scores = [this.#scores[best], ...(lead ? [this.#scores[lead.rival]] : [])];
      // The fit counts for less than the lead, since noise and clutter lower it for every class alike.
      const fitMargin = (this.#fit(best) - neededFit) / 2 + allowance - faintness;
      return decide(scores, { fitMargin: () => fitMargin, neededLead: () => lead!.needed, sharpness: () => 0 }, 0)
        .known;
    };

    // Returns alone tell less, so they get no allowance for another pass.
    const needed = this.#blend(best, ({ expected }, _, layer) =>
      layer === 'whole' ? neededFitOf(expected) : expected.lowFit,
    );
    if (kind === 'established') {
      return margin(needed, rival === undefined ? undefined : { rival, needed: this.#separation(best, rival) / 2 });
    }
    // A provisional class has too few chips to measure what it needs, so it is held to the fit of a full class.
    const fullFit = (index: number): number =>
      this.#blend(index, ({ expected, options }) => expected.usualFit + options.bias);
    if (rival === undefined) return margin(NEEDED_FIT_SHARE * fullFit(best));
    const byLead = margin(Math.max(fullFit(best), fullFit(rival)), { rival, needed: 0 });
    return Math.min(byLead, 2 * margin(needed + this.#bias(best) / 2));
  }

  /** The best of some classes, and how surely the chip is of that class and not of one that is missing. */
  contest(among: number[]): { best: number; known: number; sharpness: number } {
    const sharpness = this.sharpnessAmong(among);
    const best = greatest(among, (index) => this.logitOf(index, sharpness))!;
    const rival = this.#rivalOf(best, among);
    const byViews = this.#viewMargin(best, rival);
    const deviations = this.#evidence.likeness?.deviations[best];
    if (deviations === undefined) return { best, known: byViews, sharpness };
    const byDescriptor = Math.min(2 * (MAX_DEVIATIONS - deviations), SURE_LOG_ODDS) / KNOWN_SHARPNESS;
    // A few chips fit one another poorly even if they are rigid, so a provisional class goes by its rival too.
    const isProvisional = this.#candidates[best].kind === 'provisional';
    const trust = Math.max(this.trustIn(best), isProvisional ? this.trustIn(rival ?? best) : 0);
    return { best, known: trust * byViews + (1 - trust) * byDescriptor, sharpness };
  }
}

/** For candidates of which at least one is a class. */
export function decisionOf(candidates: Candidate[], evidence: Evidence): Decision {
  const comparison = new Comparison(candidates, evidence);
  const ofKind = (kind: Candidate['kind']): number[] =>
    range(candidates.length).filter((index) => candidates[index].kind === kind);
  const [established, provisional] = [ofKind('established'), ofKind('provisional')];
  const classes = [...established, ...provisional];

  // Established classes answer first. A provisional one takes a chip from them only where it wins without its bias,
  // and the more surely the smaller it is.
  let answer = comparison.contest(classes);
  const { sharpness } = answer;
  const logitOf = (index: number, biased = true): number => comparison.logitOf(index, sharpness, { biased });
  if (established.length > 0 && provisional.length > 0) {
    const earlier = comparison.contest(established);
    const lead = logitOf(answer.best, false) - logitOf(earlier.best, false);
    const isOutdone = lead > SURE_LOG_ODDS * shortfallOf(candidates[answer.best].appearance) ** 2;
    if (earlier.known >= 0 && !isOutdone) answer = earlier;
  }
  const best = candidates[answer.best];
  const top = logitOf(answer.best);

  const against = ofKind('negative').filter((index) => (candidates[index].owner ?? best.owner) === best.owner);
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
  const { whole } = evidence;
  return {
    best,
    known,
    possibly: known < 0 && clearance >= 0 && isPlausible,
    probabilities: new Map([...logits.keys()].map((owner, i) => [owner, anyClass * shares[i]])),
    doubts: {
      fit:
        !evidence.isEvened &&
        (answer.known < 0 || whole[answer.best].score < neededFitOf(best.appearance.whole.expected)),
      views: comparison.trustIn(answer.best) < 1 || Math.min(distinctness, Math.abs(clearance)) < SURE_LOG_ODDS,
    },
  };
}

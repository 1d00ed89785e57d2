// Weighs what each candidate's views and descriptors say of one chip.
import { greatest, maxIndex, min, range, sum } from 'd3-array';
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import { warpOf } from '../../preprocess/frame.ts';
import type { Likeness } from '../descriptor/discriminant.ts';
import { decide } from '../open-set.ts';
import { fitOf } from './atoms.ts';
import type { Candidate } from './candidates.ts';
import { NEEDED_FIT_SHARE, RIGID_FIT, type Calibration } from './class-model.ts';
import type { Layer } from './field.ts';
import { CLEAR_GAP, type Matcher, type Score } from './matching.ts';

/** The log odds that a unit of score is worth: between classes whose views are alike, and more for each unit apart. */
const SHARPNESS = { least: 3.5, bySeparation: 25 };

/** A chip this many standard deviations beyond a class's held-out groups is no member. Each is worth 2 in log odds. */
const MAX_DEVIATIONS = 2.5;

/** The log odds of a learned class against none of them that a unit of `known` is worth. */
export const KNOWN_SHARPNESS = 12;

/** Past these log odds a doubt is no longer worth more work. */
export const SURE_LOG_ODDS = 4;

export interface Evidence {
  geometry: Geometry;
  /** By candidate. The returns are matched only where the whole field leaves doubt, and so is the descriptor. */
  whole: Score[];
  returns?: Score[];
  likeness?: { [Field in keyof Likeness]: (number | undefined)[] };
}

export const neededFitOf = ({ usualFit, lowFit }: Calibration): number => Math.min(NEEDED_FIT_SHARE * usualFit, lowFit);
const clamped = (value: number): number => Math.min(Math.max(value, 0), 1);

/** Of the candidates at one scale, which are named by their places. */
export class Comparison {
  readonly descriptorWeight: number;
  readonly #candidates: Candidate[];
  readonly #evidence: Evidence;
  readonly #layers: [Layer, weight: number][];
  readonly #scores: number[];

  constructor(candidates: Candidate[], evidence: Evidence) {
    this.#candidates = candidates;
    this.#evidence = evidence;
    const surplus = (layer: Layer): number => {
      const best = greatest(range(candidates.length), (index) => evidence[layer]![index].score)!;
      const { expected, options } = candidates[best].matchers[layer]!;
      return evidence[layer]![best].score - options.bias - expected.usualFit;
    };
    // The returns count the more, the better they fit than the whole field, as they do when the ground hides the shadow.
    const share = evidence.returns ? clamped((surplus('returns') - surplus('whole')) / (3 * CLEAR_GAP)) : 0;
    this.#layers =
      share > 0
        ? [
            ['whole', 1 - share],
            ['returns', share],
          ]
        : [['whole', 1]];
    this.#scores = candidates.map((_, index) => this.#blend(index, (_, { score }) => score));
    // The descriptor sees ground and stretch too. Beside views that can be trusted to tell the classes apart it
    // counts half, and not at all where it is like no class's.
    const isStray = (min(evidence.likeness?.deviations ?? [], (value) => value) ?? 0) > MAX_DEVIATIONS;
    this.descriptorWeight = 1 - (this.trustIn(maxIndex(this.#scores)) * this.#apartness()) / (isStray ? 1 : 2);
  }

  /** Ships of two types fit each other's views as well as their own. This is 0 then, and 1 where classes stand apart. */
  #apartness(): number {
    const established = this.ofKind('established');
    const leader = greatest(established, (index) => this.#scores[index]);
    const rival = leader === undefined ? undefined : this.#rivalOf(leader, established);
    return rival === undefined ? 1 : clamped(this.#separation(leader!, rival) / CLEAR_GAP);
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

  ofKind(kind: Candidate['kind']): number[] {
    return range(this.#candidates.length).filter((index) => this.#candidates[index].kind === kind);
  }

  /** How far views can be trusted to tell a class's members from all else, from 0 to 1. */
  trustIn(index: number): number {
    const own = (one: number): number =>
      clamped(this.#candidates[one].appearance.whole.expected.lowFit / RIGID_FIT) ** 3;
    if (this.#candidates[index].kind !== 'provisional') return own(index);
    // A few chips fit one another poorly even if they are rigid, so a provisional class goes by its rival too.
    const rival = this.#rivalOf(index, this.ofKind('established')) ?? this.#rivalOf(index, this.ofKind('provisional'));
    return Math.max(own(index), own(rival ?? index));
  }

  /** Views count for more the farther the leading two stand apart. */
  sharpnessAmong(among: number[]): number {
    const leader = greatest(among, (index) => this.#scores[index])!;
    const [rival, trust] = [this.#rivalOf(leader, among), this.trustIn(leader)];
    const separation = rival === undefined ? trust : this.#separation(leader, rival);
    return SHARPNESS.least + SHARPNESS.bySeparation * separation * trust;
  }

  logitOf(index: number, sharpness: number, { biased = true } = {}): number {
    const score = this.#scores[index] - (biased ? 0 : this.#bias(index));
    return sharpness * score + this.descriptorWeight * (this.#evidence.likeness?.logProbabilities[index] ?? 0);
  }

  /** A member fits its class well, and leads the runner-up by half their separation. A chip of another class does not. */
  #viewMargin(best: number, rival?: number): number {
    const { kind, appearance } = this.#candidates[best];
    // A warp to another depression cannot undo layover, so less is asked of a chip by as much as it was warped.
    const allowance = Math.min(Math.abs(Math.log(warpOf(this.#evidence.geometry, appearance.frame).shadow)), CLEAR_GAP);
    // The fit counts for less than the lead, since noise and clutter lower it for every class alike.
    const fitMargin = (needed: number): number => (this.#fit(best) - needed) / 2 + allowance;
    const withLead = (other: number, neededFit: number, neededLead: number): number =>
      decide(
        [this.#scores[best], this.#scores[other]],
        { fitMargin: () => fitMargin(neededFit), neededLead: () => neededLead, sharpness: () => 0 },
        0,
      ).known;

    // Returns alone tell less, so they must fit nearly as well as most of the class's own do.
    const needed = this.#blend(best, ({ expected }, _, layer) =>
      layer === 'whole' ? neededFitOf(expected) : (expected.usualFit + expected.lowFit) / 2,
    );
    if (kind === 'established')
      return rival === undefined ? fitMargin(needed) : withLead(rival, needed, this.#separation(best, rival) / 2);
    // A provisional class has too few chips to measure what it needs, so it is held to the fit of a full class.
    const fullFit = (index: number): number =>
      this.#blend(index, ({ expected, options }) => expected.usualFit + options.bias);
    if (rival === undefined) return fitMargin(NEEDED_FIT_SHARE * fullFit(best));
    const byLead = withLead(rival, Math.max(fullFit(best), fullFit(rival)), 0);
    return Math.min(byLead, 2 * fitMargin(needed + this.#bias(best) / 2));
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
    const trust = this.trustIn(best);
    return { best, known: trust * byViews + (1 - trust) * byDescriptor, sharpness };
  }
}

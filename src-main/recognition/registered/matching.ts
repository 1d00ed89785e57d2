// How well each class's views fit a chip: first coarsely, and then in full for the few that come near the best.
import { group, max, mean, min, range, sort } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { warpOf, type Frame } from '../../preprocess/frame.ts';
import { withTensors } from '../../tensor/scope.ts';
import { remembered } from '../evidence-cache.ts';
import { smallClassBias } from '../open-set.ts';
import { Atoms, fitOf, type Match } from './atoms.ts';
import type { CalibratedViews, Calibration } from './class-model.ts';
import { cellsOf, stacked } from './coarse.ts';
import type { Field } from './field.ts';
import { prototypesOf } from './prototypes.ts';

/** Chance seldom sets two scores this far apart. */
export const CLEAR_GAP = 0.3;

/** Classes whose coarse scores are not clearly below the best are matched in full, up to so many. */
const MAX_SHORTLIST = 6;

/** So many of a class's prototypes show how far it stands from another. */
const PROBES = 12;
const MAX_SEPARATION = 1.6;

export const biasFor = (groupCount: number): number => smallClassBias(groupCount, { most: 0.42, halvingChips: 8 });

export interface MatcherOptions {
  /** Names the views in the evidence cache. */
  key: string;
  frame: Frame;
  /** Added to each fit. */
  bias: number;
  /** The place of its class, if that is established. The best two such are always matched in full. */
  established?: number;
  /** As revision 1 did. */
  triesEveryShift?: boolean;
}

/** By views, and by their rival's. A review scores many models that share their classes. */
const separations = new WeakMap<Float32Array, WeakMap<Float32Array, number>>();

/** One layer of a class's views, ready to be matched. */
export class Matcher implements Disposable {
  readonly options: MatcherOptions;
  readonly expected: Calibration;
  readonly atoms: Atoms;
  readonly #views: CalibratedViews;
  #probes?: Field[];

  constructor(views: CalibratedViews, options: MatcherOptions) {
    this.options = options;
    this.expected = views.expected;
    this.atoms = new Atoms(views, options);
    this.#views = views;
  }

  /** How far below their own usual fit these prototypes are fitted by a rival. It is 0 for twin classes. */
  separationFrom(rival: Matcher): number {
    const held = separations.get(this.#views.atoms) ?? new WeakMap<Float32Array, number>();
    separations.set(this.#views.atoms, held);
    if (!held.has(rival.#views.atoms)) {
      const probes = (this.#probes ??= prototypesOf(this.#views, PROBES).map(({ field }) => field));
      const gap = this.expected.usualFit - mean(rival.atoms.match(probes), ({ explained }) => fitOf(explained))!;
      held.set(rival.#views.atoms, Math.min(Math.max(gap, 0), MAX_SEPARATION));
    }
    return held.get(rival.#views.atoms)!;
  }

  [Symbol.dispose](): void {
    this.atoms[Symbol.dispose]();
  }
}

/** One way of turning chips into fields. */
export interface Look {
  key: string;
  fieldsOf(chips: Chip[], frame: Frame): Field[];
}

export interface Score {
  /** Comparable between classes. */
  score: number;
  /** For a class on the shortlist. */
  match?: Pick<Match, 'explained' | 'energy'>;
}

/** For chips that a frame warps alike. */
export const warpKeyOf = (chips: Chip[], frame: Frame): string => JSON.stringify(warpOf(chips[0].geometry, frame));

/** Works a value out once for each chip and warp, and only when it is asked for. */
export function oncePerWarp<Value>(workOut: (chips: Chip[], frame: Frame) => Value[]): typeof workOut {
  const byWarp = new Map<string, Map<Chip, Value>>();
  return (chips, frame) => {
    if (chips.length === 0) return [];
    const key = warpKeyOf(chips, frame);
    const held = byWarp.get(key) ?? new Map<Chip, Value>();
    byWarp.set(key, held);
    const missing = chips.filter((chip) => !held.has(chip));
    if (missing.length > 0) workOut(missing, frame).forEach((value, i) => held.set(missing[i], value));
    return chips.map((chip) => held.get(chip)!);
  };
}

/** [matchers, chips] */
function coarseScores(chips: Chip[], matchers: Matcher[], look: Look): number[][] {
  const scores = new Map<Matcher, number[]>();
  for (const [warp, alike] of group(matchers, ({ options }) => warpKeyOf(chips, options.frame))) {
    // With these remembered, a new class needs the fields of only those chips that shortlist it.
    const cells = remembered(chips, `${look.key} ${warp} cells`, (missing) =>
      cellsOf(look.fieldsOf(missing, alike[0].options.frame)),
    );
    const cosines = withTensors(() => {
      const fields = stacked(cells);
      return alike.map(({ atoms }) => fields.matMul(atoms.tensors.coarse, false, true).max(1).dataSync());
    });
    alike.forEach((matcher, i) =>
      scores.set(
        matcher,
        chips.map((_, chip) => fitOf(Math.max(cosines[i][chip], 0) ** 2) + matcher.options.bias),
      ),
    );
  }
  return matchers.map((matcher) => scores.get(matcher)!);
}

/** The places of the matchers that are worth a full match, best first. */
function shortlistOf(matchers: Matcher[], scores: number[]): number[] {
  const ranked = sort(range(matchers.length), (index) => -scores[index]);
  const established = new Set<number>();
  return ranked.filter((index, rank) => {
    const owner = matchers[index].options.established;
    const isNeeded = owner !== undefined && established.size < 2 && !established.has(owner);
    if (isNeeded) established.add(owner);
    return isNeeded || rank < 2 || (rank < MAX_SHORTLIST && scores[index] >= scores[ranked[0]] - CLEAR_GAP);
  });
}

/** [chips, matchers], for chips that each frame warps alike. Those off a chip's shortlist keep their distance behind it. */
export function scoresOf(chips: Chip[], matchers: Matcher[], look: Look): Score[][] {
  if (chips.length === 0) return [];
  const byMatcher = coarseScores(chips, matchers, look);
  const coarse = chips.map((_, chip) => byMatcher.map((scores) => scores[chip]));
  const shortlists = coarse.map((scores) => shortlistOf(matchers, scores));
  const matches = matchers.map((matcher, index) => {
    const { key, frame } = matcher.options;
    const listed = range(chips.length).filter((chip) => shortlists[chip].includes(index));
    const found = remembered(
      listed.map((chip) => chips[chip]),
      `${key} ${look.key}`,
      (missing) =>
        matcher.atoms.match(look.fieldsOf(missing, frame)).map(({ explained, energy }) => ({ explained, energy })),
    );
    return new Map(listed.map((chip, i) => [chip, found[i]]));
  });

  const warps = matchers.map(({ options }) => warpKeyOf(chips, options.frame));
  return shortlists.map((shortlist, chip) => {
    const listed = shortlist.map((index): Score => {
      const match = matches[index].get(chip)!;
      // What lies in a rival's larger window counts as unexplained, or a small window would win by seeing less.
      const energy = max(shortlist, (rival) => (warps[rival] === warps[index] ? matches[rival].get(chip)!.energy : 0))!;
      return {
        score: fitOf(energy && (match.explained * match.energy) / energy) + matchers[index].options.bias,
        match,
      };
    });
    // The shortlist's unbroken head holds those that outranked all the others.
    const bestOther = max(coarse[chip], (score, index) => (shortlist.includes(index) ? undefined : score)) ?? -Infinity;
    const head = shortlist.filter((index) => coarse[chip][index] >= bestOther);
    const gain = min(head, (_, i) => listed[i].score)! - coarse[chip][head.at(-1)!];
    return coarse[chip].map((score, index) => listed[shortlist.indexOf(index)] ?? { score: score + gain });
  });
}

// Fits are comparable only at about one resolution, so the candidates at each octave reach a decision of their own.
import { max, maxIndex, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Frame } from '../../preprocess/frame.ts';
import { evenOut, liesUnevenly } from '../../preprocess/ground.ts';
import { descriptorsOf } from '../descriptor/descriptor.ts';
import { Discriminant } from '../descriptor/discriminant.ts';
import { remembered } from '../evidence-cache.ts';
import type { Candidate } from './candidates.ts';
import { RIGID_FIT } from './class-model.ts';
import type { Evidence } from './comparison.ts';
import { decisionOf, type Decision } from './decision.ts';
import { fieldsOf, looksOf, type Layer, type Looks } from './field.ts';
import { CLEAR_GAP, oncePerWarp, scoresOf, warpKeyOf, type Look, type Matcher, type Score } from './matching.ts';

const topOf = (scores: Score[]): number => max(scores, ({ score }) => score)!;

/** The scores of another look, for the chips to which it applies. */
function secondScores(chips: Chip[], matchers: Matcher[], look: Look, applies: boolean[]): (Score[] | undefined)[] {
  const scores = scoresOf(
    chips.filter((_, chip) => applies[chip]),
    matchers,
    look,
  );
  return applies.map((flag) => (flag ? scores.shift() : undefined));
}

const neighboursIn = ({ masked, isOutshone }: Looks): 'none' | 'beside' | 'brighter' =>
  isOutshone ? 'brighter' : masked ? 'beside' : 'none';

export class ScaleGroup {
  readonly candidates: Candidate[];
  readonly #described: Candidate[];
  readonly #discriminant?: Discriminant;
  readonly #matchesReturns: boolean;

  constructor(candidates: Candidate[]) {
    this.candidates = candidates;
    // Many targets' returns fit one another's, so it takes a lead over another class to name a chip by them.
    const owners = new Set(candidates.flatMap(({ kind, owner }) => (kind === 'negative' ? [] : owner)));
    this.#matchesReturns = owners.size > 1 && candidates.every(({ matchers }) => matchers.returns);
    this.#described = candidates.filter(({ appearance }) => appearance.exemplars);
    this.#discriminant = Discriminant.of(this.#described.map(({ appearance }) => appearance.exemplars!));
  }

  /** For chips that each frame warps alike. Most are settled by their whole fields, which is the least work. */
  decide(chips: Chip[]): Decision[] {
    const evidence = this.#scores(chips, 'whole').map((whole, chip): Evidence => ({
      geometry: chips[chip].geometry,
      whole,
    }));
    const decisions = evidence.map((one) => decisionOf(this.candidates, one));
    const add = (
      doubt: keyof Decision['doubts'],
      find: (some: Chip[], places: number[]) => Partial<Evidence>[],
    ): void => {
      const places = range(chips.length).filter((chip) => decisions[chip].doubts[doubt]);
      if (places.length === 0) return;
      find(
        places.map((chip) => chips[chip]),
        places,
      ).forEach((found, i) => {
        decisions[places[i]] = decisionOf(this.candidates, Object.assign(evidence[places[i]], found));
      });
    };
    if (this.#matchesReturns) add('fit', (some) => this.#scores(some, 'returns').map((returns) => ({ returns })));
    add('known', (some, places) =>
      this.#evened(
        some,
        places.map((chip) => evidence[chip].whole),
      ),
    );
    if (this.#discriminant) {
      add('views', (some, places) => {
        const frames = places.map((chip) => decisions[chip].best.appearance.frame);
        return this.#likeness(some, frames).map((likeness) => ({ likeness }));
      });
    }
    return decisions;
  }

  #matchers(layer: Layer): Matcher[] {
    return this.candidates.map(({ matchers }) => matchers[layer]!);
  }

  /** [chips, candidates], for each chip as it is or with its neighbours masked. */
  #scores(chips: Chip[], layer: Layer): Score[][] {
    const matchers = this.#matchers(layer);
    const looks = oncePerWarp((some, frame) => looksOf(some, frame, layer));
    const lookAt = (name: 'plain' | 'masked'): Look => ({
      key: `${layer} ${name}`,
      // A rival's frame may show no neighbour.
      fieldsOf: (some, frame) => looks(some, frame).map((fields) => fields[name] ?? fields.plain),
    });
    const scores = scoresOf(chips, matchers, lookAt('plain'));
    const neighbours = this.#finding(chips, 'neighbours', (some, frame) => looks(some, frame).map(neighboursIn));
    const hasNeighbours = neighbours.map((found) => found !== 'none');
    return secondScores(chips, matchers, lookAt('masked'), hasNeighbours).map((masked, chip) => {
      if (!masked) return scores[chip];
      const [before, after, isBoxed] = [topOf(scores[chip]), topOf(masked), !!chips[chip].box];
      // Masking leaves less to explain, so it takes a box or a close match to vouch that these are separate objects.
      const areSeparate = isBoxed || Math.max(before, after) >= RIGID_FIT;
      // A class whose members all differ may have been learned with their brighter surroundings, and is matched so.
      const isRigid = matchers[maxIndex(scores[chip], ({ score }) => score)].expected.lowFit >= RIGID_FIT;
      if (neighbours[chip] === 'brighter' && areSeparate && (isBoxed || isRigid)) return masked;
      return after - before >= (areSeparate ? -CLEAR_GAP : CLEAR_GAP) ? masked : scores[chip];
    });
  }

  /** An unknown chip's brightest pixels may be uneven ground, so it is evened out, unless that fits clearly worse. */
  #evened(chips: Chip[], scores: Score[][]): Partial<Evidence>[] {
    const look = { key: 'evened', fieldsOf: oncePerWarp((some, frame) => fieldsOf(some, frame, evenOut)) };
    const areUneven = this.#finding(chips, 'uneven', (some, frame) => some.map((chip) => liesUnevenly(chip, frame)));
    return secondScores(chips, this.#matchers('whole'), look, areUneven).map((whole, chip) =>
      whole && topOf(whole) > topOf(scores[chip]) - CLEAR_GAP ? { whole, returns: undefined } : {},
    );
  }

  /** What is found of the chips' surroundings in one frame holds for all at this scale. */
  #finding<Value>(chips: Chip[], name: string, find: (chips: Chip[], frame: Frame) => Value[]): Value[] {
    const { frame } = this.candidates[0].appearance;
    return remembered(chips, `${name} ${warpKeyOf(chips, frame)}`, (missing) => find(missing, frame));
  }

  /** Each chip is described in the frame of the class that leads so far. */
  #likeness(chips: Chip[], frames: Frame[]): Evidence['likeness'][] {
    const byFrame = new Map<Chip, Float32Array>();
    for (const alike of Map.groupBy(range(chips.length), (chip) => warpKeyOf(chips, frames[chip])).values()) {
      const [some, frame] = [alike.map((chip) => chips[chip]), frames[alike[0]]];
      const descriptors = remembered(some, `descriptor ${warpKeyOf(some, frame)}`, (missing) =>
        descriptorsOf(missing, frame),
      );
      some.forEach((chip, i) => byFrame.set(chip, descriptors[i]));
    }
    const places = this.candidates.map((candidate) => this.#described.indexOf(candidate));
    return this.#discriminant!.likenessOf(chips.map((chip) => byFrame.get(chip)!)).map(
      ({ logProbabilities, deviations }) => ({
        logProbabilities: places.map((place) => logProbabilities[place]),
        deviations: places.map((place) => deviations[place]),
      }),
    );
  }
}

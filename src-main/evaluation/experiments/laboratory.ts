import { range, shuffler, sort } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Settings } from '../../../src-preload/terms.ts';
import { digest } from '../../digest.ts';
import type { Chip } from '../../imagery/chip.ts';
import type { ClassPart, Recogniser, Scorer } from '../../recognition/recogniser.ts';
import type { Random } from './alterations.ts';
import type { TargetClass } from './data-sets.ts';

/** A model's answer for one test chip. */
export interface Outcome {
  truth: TargetClass;
  /** The best class is the true one, whether or not the chip is called unknown. */
  right: boolean;
  known: number;
  confidence: number;
}

/** Makes the chip to score from a test chip. */
export type Alteration = (chip: Chip, truth: TargetClass) => Chip;

/** Altered chips are made this many at a time, so that memory stays flat. */
const BATCH_CHIPS = 300;

/**
 * One method under one seed. Classes are learned independently, so each is learned once, and a model is just a set of
 * classes. Answers for unaltered chips are kept too, since the protocols share many steps.
 */
export class Laboratory implements Disposable {
  readonly #recogniser: Recogniser;
  readonly #settings: Settings;
  readonly #seed: number;
  readonly #learned = new Map<TargetClass, { id: number; part: ClassPart }>();
  readonly #outcomes = new Map<TargetClass, Map<string, Outcome[]>>();
  #loaded?: { key: string; scorer: Scorer };

  constructor(recogniser: Recogniser, settings: Settings, seed: number) {
    this.#recogniser = recogniser;
    this.#settings = settings;
    this.#seed = seed;
  }

  /** A stream for one purpose, so that a protocol's draws do not depend on what ran before it. */
  random(purpose: string): Random {
    return randomLcg(parseInt(digest(`${this.#seed} ${purpose}`).slice(0, 8), 16));
  }

  /** The class with only `count` of its training chips, drawn at random. */
  thinned(target: TargetClass, count: number, draw = 0): TargetClass {
    const order = shuffler(this.random(`${target.name} ${draw}`))(range(target.train.length));
    return { ...target, train: sort(order.slice(0, count)).map((index) => target.train[index]) };
  }

  /** What a model of the `learned` classes makes of the test chips of the `tested` ones. */
  test(learned: TargetClass[], tested = learned, alter?: Alteration): Outcome[] {
    const classes = sort(learned, ({ name }) => name);
    const key = classes.map((target) => this.#learn(target).id).join();
    return tested.flatMap((truth) => {
      if (alter) return this.#score(classes, key, truth, alter);
      const byModel = this.#outcomes.get(truth) ?? new Map<string, Outcome[]>();
      const outcomes = byModel.get(key) ?? this.#score(classes, key, truth, (chip) => chip);
      this.#outcomes.set(truth, byModel.set(key, outcomes));
      return outcomes;
    });
  }

  [Symbol.dispose](): void {
    this.#loaded?.scorer.dispose();
    this.#loaded = undefined;
  }

  #learn(target: TargetClass): { id: number; part: ClassPart } {
    const learned = this.#learned.get(target) ?? {
      id: this.#learned.size,
      part: this.#recogniser.learn({ chips: target.train, settings: this.#settings, seed: this.#seed }),
    };
    this.#learned.set(target, learned);
    return learned;
  }

  #score(classes: TargetClass[], key: string, truth: TargetClass, alter: Alteration): Outcome[] {
    if (this.#loaded?.key !== key) {
      this[Symbol.dispose]();
      const parts = classes.map((target) => this.#learn(target).part);
      this.#loaded = { key, scorer: this.#recogniser.scorer(parts, this.#settings) };
    }
    const { scorer } = this.#loaded;
    return range(0, truth.test.length, BATCH_CHIPS)
      .flatMap((first) =>
        scorer.predict(truth.test.slice(first, first + BATCH_CHIPS).map((chip) => alter(chip, truth))),
      )
      .map(({ best, known, probabilities }) => ({
        truth,
        right: classes[best] === truth,
        known,
        confidence: probabilities[best],
      }));
  }
}

import { range, shuffler, sort } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { digest } from '../../digest.ts';
import type { Chip } from '../../imagery/chip.ts';
import type { ClassPart, Extractor, Head, Recogniser, Scorer } from '../../recognition/recogniser.ts';
import type { Random } from './alterations.ts';
import type { TargetClass } from './data-sets.ts';
import { kept } from './kept.ts';

type Predictor = Pick<Scorer, 'predict' | 'dispose'>;

/** A recogniser, or a rival of one, which need not explain its answers. */
export interface Subject<Part extends ClassPart = ClassPart, MethodSettings extends Settings = Settings> extends Omit<
  Recogniser<Part, MethodSettings>,
  'scorer'
> {
  scorer(parts: Part[], settings: MethodSettings, shared?: { extractor?: Extractor; heads?: Head[] }): Predictor;
}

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

/** Where a trial names no stages, an extractor is trained on this many classes, as in both papers. */
const BASE_CLASSES = 4;

/** Stops a trial that needs an extractor which is not trained yet. */
class Untrained extends Error {
  readonly base: TargetClass[];

  constructor(base: TargetClass[]) {
    super('The extractor is not trained yet.');
    this.base = base;
  }
}

/** The classes of a model, sorted by name, with those of its first stage and of its last. */
interface Course {
  classes: TargetClass[];
  base: TargetClass[];
  latest: TargetClass[];
}

function courseOf(learned: TargetClass[] | TargetClass[][]): Course {
  const all = learned.flat();
  const given = Array.isArray(learned[0])
    ? (learned as TargetClass[][])
    : [all.slice(0, BASE_CLASSES), all.slice(BASE_CLASSES)];
  const stages = given.filter((stage) => stage.length > 0);
  const [classes, base, latest] = [all, stages[0], stages[stages.length - 1]].map((some) =>
    sort(some, ({ name }) => name),
  );
  return { classes, base, latest };
}

/**
 * One method under one seed. Each class is learned once, or once for each extractor, and that once for each set of base
 * classes. Answers for unaltered chips are kept too, since the protocols share many steps.
 */
export class Laboratory implements Disposable {
  readonly #recogniser: Subject;
  readonly #settings: Settings;
  readonly #seed: number;
  readonly #hasHeads: boolean;
  readonly #ids = new Map<TargetClass, number>();
  readonly #thinned = new Map<string, TargetClass>();
  readonly #extractors = new Map<string, Extractor>();
  readonly #parts = new Map<string, ClassPart>();
  readonly #outcomes = new Map<TargetClass, Map<string, Outcome[]>>();
  #loaded?: { key: string; scorer: Predictor };

  constructor(recogniser: Subject, settings: Settings, seed: number, hasHeads = false) {
    this.#recogniser = recogniser;
    this.#settings = settings;
    this.#seed = seed;
    this.#hasHeads = hasHeads;
  }

  /**
   * Runs a trial. Trials do not wait, and training must, so a trial that lacks an extractor is stopped and started again
   * once that is trained. What it had learned and scored until then is kept.
   */
  async run<Result>(trial: () => Result, train: (classes: Chip[][]) => Promise<Extractor>): Promise<Result> {
    for (;;) {
      try {
        return trial();
      } catch (error) {
        if (!(error instanceof Untrained)) throw error;
        this.#extractors.set(this.#keyOf(error.base), await train(error.base.map((target) => target.train)));
      }
    }
  }

  /** A stream for one purpose, so that a protocol's draws do not depend on what ran before it. */
  random(purpose: string): Random {
    return randomLcg(parseInt(digest(`${this.#seed} ${purpose}`).slice(0, 8), 16));
  }

  /** The class with only `count` of its training chips, drawn at random. */
  thinned(target: TargetClass, count: number, draw = 0): TargetClass {
    const order = shuffler(this.random(`${target.name} ${draw}`))(range(target.train.length));
    const thinned = (): TargetClass => ({
      ...target,
      train: sort(order.slice(0, count)).map((index) => target.train[index]),
    });
    return kept(this.#thinned, `${this.#keyOf([target])} ${count} ${draw}`, thinned);
  }

  /** What a model of the `learned` classes, which may be given stage by stage, makes of the test chips of the `tested`. */
  test(learned: TargetClass[] | TargetClass[][], tested = learned.flat(), alter?: Alteration): Outcome[] {
    const course = courseOf(learned);
    const key = [
      course.classes,
      this.#recogniser.learnExtractor ? course.base : [],
      this.#hasHeads ? course.latest : [],
    ]
      .map((some) => this.#keyOf(some))
      .join(' ');
    return tested.flatMap((truth) => {
      if (alter) return this.#score(course, key, truth, alter);
      const byModel = this.#outcomes.get(truth) ?? new Map<string, Outcome[]>();
      const outcomes = byModel.get(key) ?? this.#score(course, key, truth, (chip) => chip);
      this.#outcomes.set(truth, byModel.set(key, outcomes));
      return outcomes;
    });
  }

  /** What a model of the `learned` classes holds of one of them. */
  partOf(target: TargetClass, learned: TargetClass[]): ClassPart {
    return this.#partOf(target, courseOf(learned).base);
  }

  [Symbol.dispose](): void {
    this.#loaded?.scorer.dispose();
    this.#loaded = undefined;
  }

  #keyOf(classes: TargetClass[]): string {
    return classes.map((target) => kept(this.#ids, target, () => this.#ids.size)).join();
  }

  #extractorOf(base: TargetClass[]): Extractor | undefined {
    if (!this.#recogniser.learnExtractor) return undefined;
    const extractor = this.#extractors.get(this.#keyOf(base));
    if (!extractor) throw new Untrained(base);
    return extractor;
  }

  #partOf(target: TargetClass, base: TargetClass[]): ClassPart {
    const extractor = this.#extractorOf(base);
    return kept(this.#parts, this.#keyOf(extractor ? [target, ...base] : [target]), () =>
      this.#recogniser.learn({ extractor, settings: this.#settings, seed: this.#seed, chips: target.train }),
    );
  }

  #scorerOf({ classes, base, latest }: Course): Predictor {
    const extractor = this.#extractorOf(base);
    const lesson = { extractor, settings: this.#settings, seed: this.#seed };
    const parts = classes.map((target) => this.#partOf(target, base));
    const pupils = classes.map((target, i) => ({
      part: parts[i],
      chips: latest.includes(target) ? target.train : undefined,
    }));
    const heads = this.#hasHeads ? this.#recogniser.learnHeads!({ ...lesson, classes: pupils }) : undefined;
    return this.#recogniser.scorer(parts, this.#settings, { extractor, heads });
  }

  #score(course: Course, key: string, truth: TargetClass, alter: Alteration): Outcome[] {
    if (this.#loaded?.key !== key) {
      this[Symbol.dispose]();
      this.#loaded = { key, scorer: this.#scorerOf(course) };
    }
    const { scorer } = this.#loaded;
    return range(0, truth.test.length, BATCH_CHIPS)
      .flatMap((first) =>
        scorer.predict(truth.test.slice(first, first + BATCH_CHIPS).map((chip) => alter(chip, truth))),
      )
      .map(({ best, known, probabilities }) => ({
        truth,
        right: course.classes[best] === truth,
        known,
        confidence: probabilities[best],
      }));
  }
}

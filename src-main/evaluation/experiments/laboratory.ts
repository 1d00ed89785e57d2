import { range, shuffler, sort, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { digest } from '../../digest.ts';
import type { Chip } from '../../imagery/chip.ts';
import { keepEvidence } from '../../recognition/evidence-cache.ts';
import { nextModel, type Host, type Step, type Update } from '../../recognition/life-cycle.ts';
import type { ClassModel, Learning, LoadedModel, Scorer, Stored } from '../../recognition/recogniser.ts';
import type { Random } from './alterations.ts';
import type { TargetClass } from './data-sets.ts';
import { kept } from './kept.ts';

type Predictor = Pick<Scorer, 'predict' | 'dispose'>;

/** A recogniser, or a rival of one, which need not explain its answers. */
export interface Subject<
  Class extends ClassModel = ClassModel,
  MethodSettings extends Settings = Settings,
> extends Learning<Class, MethodSettings> {
  scorer(model: LoadedModel<Class, MethodSettings>): Predictor;
}

/** A model's answer for one test chip. */
export interface Outcome {
  truth: TargetClass;
  best: TargetClass;
  /** The best class is the true one, whether or not the chip is called unknown. */
  right: boolean;
  known: number;
  confidence: number;
  /** The same, given that the chip is of a learned class. */
  closedSetConfidence: number;
  /** It is not named, but offered as possibly the best class. */
  possibly: boolean;
}

/** Makes the chip to score from a test chip. */
export type Alteration = (chip: Chip, truth: TargetClass) => Chip;

/** Altered chips are made this many at a time, so that memory stays flat. */
const BATCH_CHIPS = 300;

/** Where a trial names no stages, the first stage has this many classes, as in both papers. */
const BASE_CLASSES = 4;

/** The classes of a model, sorted by name, with those of its first stage and of its last. */
interface Schedule {
  classes: TargetClass[];
  base: TargetClass[];
  latest: TargetClass[];
  /** Chips that are not a target. */
  background?: Chip[];
}

function scheduleOf(learned: TargetClass[] | TargetClass[][], background?: Chip[]): Schedule {
  const all = learned.flat();
  const given = Array.isArray(learned[0])
    ? (learned as TargetClass[][])
    : [all.slice(0, BASE_CLASSES), all.slice(BASE_CLASSES)];
  const stages = given.filter((stage) => stage.length > 0);
  const [classes, base, latest] = [all, stages[0], stages[stages.length - 1]].map((some) =>
    sort(some, ({ name }) => name),
  );
  return { classes, base, latest, background };
}

/**
 * One method under one seed, which learns by the product's own life cycle. As in a project, what has been learned from
 * the same chips is used again. Answers for unaltered chips are kept too, since the protocols share many steps.
 */
export class Laboratory implements Disposable {
  readonly #subject: Subject;
  readonly #choice: Pick<Update<Chip>, 'revision' | 'settings' | 'seed'>;
  readonly #host: Host<Chip>;
  readonly #ids = new Map<object | undefined, number>();
  readonly #thinned = new Map<string, TargetClass>();
  /** By base classes. */
  readonly #shared = new Map<string, Stored | undefined>();
  /** By shared data and chips. */
  readonly #classModels = new Map<string, Stored | undefined>();
  readonly #outcomes = new Map<TargetClass, Map<string, Outcome[]>>();
  readonly #seenChips = new WeakSet<Chip>();
  #loaded?: { key: string; scorer: Predictor };

  constructor(
    subject: Subject,
    choice: Pick<Update<Chip>, 'revision' | 'settings' | 'seed'>,
    trainShared: Host<Chip>['trainShared'],
  ) {
    this.#subject = subject;
    this.#choice = choice;
    this.#host = { read: (chips) => chips, trainShared };
  }

  /** A stream for one purpose, so that a protocol's draws do not depend on what ran before it. */
  random(purpose: string): Random {
    return randomLcg(parseInt(digest(`${this.#choice.seed} ${purpose}`).slice(0, 8), 16));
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

  /**
   * What a model of the `learned` classes, which may be given stage by stage, makes of the test chips of the `tested`.
   * Await each call before the next.
   */
  async test(
    learned: TargetClass[] | TargetClass[][],
    tested = learned.flat(),
    alter?: Alteration,
    background?: Chip[],
  ): Promise<Outcome[]> {
    const schedule = scheduleOf(learned, background);
    const key = [
      [...schedule.classes, background],
      this.#subject.learnShared ? schedule.base : [],
      this.#subject.jointReadsChips?.(this.#choice.settings) ? schedule.latest : [],
    ]
      .map((some) => this.#keyOf(some))
      .join(' ');
    const byClass = await Array.fromAsync(tested, async (truth) => {
      if (alter) return this.#score(schedule, key, truth, alter);
      const byModel = kept(this.#outcomes, truth, () => new Map<string, Outcome[]>());
      if (!byModel.has(key)) byModel.set(key, await this.#score(schedule, key, truth, (chip) => this.#unaltered(chip)));
      return byModel.get(key)!;
    });
    return byClass.flat();
  }

  /** What a model of the `learned` classes holds of one of them. */
  async classModelOf(target: TargetClass, learned: TargetClass[]): Promise<ClassModel> {
    const model = await this.#modelOf({ ...scheduleOf(learned), classes: [target], latest: [target] });
    return model.classes[0].learned.data;
  }

  [Symbol.dispose](): void {
    this.#loaded?.scorer.dispose();
    this.#loaded = undefined;
  }

  #keyOf(things: (object | undefined)[]): string {
    return things.map((thing) => kept(this.#ids, thing, () => this.#ids.size)).join();
  }

  #unaltered(chip: Chip): Chip {
    if (!this.#seenChips.has(chip)) keepEvidence(chip);
    this.#seenChips.add(chip);
    return chip;
  }

  /** The first stage, then all up to the last, and then that. The size of the steps between them leaves no trace. */
  async #modelOf({ classes, base, latest, background }: Schedule): Promise<LoadedModel> {
    const baseKey = this.#keyOf(base);
    if (this.#subject.learnShared && !this.#shared.has(baseKey)) {
      this.#shared.set(baseKey, (await this.#update({ classes: base, latest: base })).shared);
    }
    const shared = this.#shared.get(baseKey);
    const unlearned = classes.filter(
      (target) => !latest.includes(target) && !this.#classModels.has(this.#keyOf([shared, target.train])),
    );
    if (unlearned.length > 0) await this.#update({ classes: unlearned, latest: unlearned }, shared);
    return this.#update({ classes, latest, background }, shared);
  }

  async #update({ classes, latest, background }: Omit<Schedule, 'base'>, shared?: Stored): Promise<LoadedModel> {
    const stepOf = (name: string, chips: Chip[], isLatest = false): Step<Chip> => {
      const ready = this.#classModels.get(this.#keyOf([shared, chips]));
      return { name, ready, chips: ready && !isLatest ? undefined : chips };
    };
    const steps = {
      classes: classes.map((target) => ({
        learned: stepOf(target.name, target.train, latest.includes(target)),
        negatives: target.negatives && stepOf(`What is not ${target.name}`, target.negatives),
      })),
      background: background && stepOf('What is not a target', background),
    };
    const { model } = await nextModel(this.#subject, { ...this.#choice, ...steps, shared }, this.#host);

    const keep = (chips?: Chip[], learned?: Stored): unknown =>
      this.#classModels.set(this.#keyOf([model.shared, chips]), learned);
    classes.forEach(({ train, negatives }, index) => {
      keep(train, model.classes[index].learned);
      keep(negatives, model.classes[index].negatives);
    });
    keep(background, model.background);
    return model;
  }

  async #score(schedule: Schedule, key: string, truth: TargetClass, alter: Alteration): Promise<Outcome[]> {
    if (this.#loaded?.key !== key) {
      this[Symbol.dispose]();
      this.#loaded = { key, scorer: this.#subject.scorer(await this.#modelOf(schedule)) };
    }
    const { scorer } = this.#loaded;
    return range(0, truth.test.length, BATCH_CHIPS)
      .flatMap((first) =>
        scorer.predict(truth.test.slice(first, first + BATCH_CHIPS).map((chip) => alter(chip, truth))),
      )
      .map(({ best, known, probabilities, possibly = false }) => ({
        truth,
        best: schedule.classes[best],
        right: schedule.classes[best] === truth,
        known,
        confidence: probabilities[best],
        closedSetConfidence: probabilities[best] / sum(probabilities) || 0,
        possibly: possibly && known < 0,
      }));
  }
}

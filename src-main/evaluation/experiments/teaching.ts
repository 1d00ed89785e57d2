// What a few labels do: a small class beside full ones, its growth by confirmed suggestions, and negative examples.
import { range, sort } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { TargetClass } from './data-sets.ts';
import type { Laboratory, Outcome } from './laboratory.ts';
import { percentOf } from './metrics.ts';
import {
  accuracy,
  meanReadings,
  namedRightly,
  rejected,
  shareOf,
  staged,
  type Readings,
  type Trial,
} from './trials.ts';

const FIRST_CHIPS = 5;

/** The analyst looks at so many suggestions between updates, and stops at this share named, or after so many labels. */
const LABELS_A_ROUND = 5;
const GOAL_PERCENT = 95;
const MAX_LABELS = 100;

/** The queue holds so many chips of each class that is not in the base. */
const QUEUED_CHIPS = 100;

/** So many chips of each unknown class are marked. */
const MARKED_CHIPS = 20;

/** The mean over each class after the base, in turn, as the new one. The rest of them stay unknown. */
async function forEachNewClass(
  classes: TargetClass[],
  run: (base: TargetClass[], added: TargetClass, others: TargetClass[]) => Promise<Readings>,
): Promise<Trial> {
  const [base, ...stages] = staged(classes, 1);
  const later = stages.flat();
  const runs = await Array.fromAsync(later, (added) =>
    run(
      base,
      added,
      later.filter((other) => other !== added),
    ),
  );
  return { figures: runs.length > 0 ? meanReadings(runs) : [] };
}

const offered = (outcomes: Outcome[]): number => percentOf(outcomes, ({ right, possibly }) => right && possibly);

export function oneSmallClass(lab: Laboratory, classes: TargetClass[], shots: number): Promise<Trial> {
  return forEachNewClass(classes, async (base, added, others) => {
    const small = lab.thinned(added, shots);
    const [old, unknowns] = [await lab.test(base), await lab.test(base, others)];
    const stages = [base, [small]];
    const [oldAfter, unknownsAfter, own] = [
      await lab.test(stages, base),
      await lab.test(stages, others),
      await lab.test(stages, [small]),
    ];
    return [
      ['old recall lost', namedRightly(old) - namedRightly(oldAfter)],
      ['old accuracy lost', accuracy(old) - accuracy(oldAfter)],
      ['more unknowns accepted', rejected(unknowns) - rejected(unknownsAfter)],
      ['new class named', namedRightly(own)],
      ['new class offered as possible', offered(own)],
    ];
  });
}

/** Every suggestion that is looked at costs a label. A right one joins the class, and a wrong one its negative examples. */
export function labelsNeeded(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  return forEachNewClass(classes, async (base, added, others) => {
    let grown = lab.thinned(added, FIRST_CHIPS);
    const queued = [added, ...others].flatMap(({ train }) => train.slice(0, QUEUED_CHIPS));
    const queue: TargetClass = { name: 'queue', train: [], test: queued };
    const seen = new Set<Chip>(grown.train);
    let named = namedRightly(await lab.test([base, [grown]], [grown]));
    while (named < GOAL_PERCENT && seen.size < MAX_LABELS) {
      const outcomes = await lab.test([base, [grown]], [queue]);
      const suggested = range(queued.length).filter((i) => outcomes[i].best === grown && !seen.has(queued[i]));
      // As in the queue: what is possibly the class comes first, and then the rest of what it does not name.
      const round = sort(
        suggested,
        (i) => !outcomes[i].possibly,
        (i) => outcomes[i].known >= 0,
        (i) => -outcomes[i].known,
      )
        .slice(0, LABELS_A_ROUND)
        .map((i) => queued[i]);
      if (round.length === 0) break;
      for (const chip of round) seen.add(chip);
      const negatives = [...(grown.negatives ?? []), ...round.filter((chip) => !added.train.includes(chip))];
      grown = {
        ...grown,
        train: [...grown.train, ...round.filter((chip) => added.train.includes(chip))],
        negatives: negatives.length > 0 ? negatives : undefined,
      };
      named = namedRightly(await lab.test([base, [grown]], [grown]));
    }
    return [
      ['labels, the first five included', seen.size],
      ['chips in the class', grown.train.length],
      ['new class named', named],
      ['unknowns accepted', 100 - rejected(await lab.test([base, [grown]], others))],
    ];
  });
}

/** The marked chips are those training chips of the unknown classes that the model is surest of. */
export async function withNegatives(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const learned = classes.slice(0, shareOf(classes, 0.6));
  const others = classes.slice(learned.length);
  const marked = await Array.fromAsync(others, async ({ name, train }) => {
    const outcomes = await lab.test(learned, [{ name, train: [], test: train }]);
    const answered = train.map((chip, i) => ({ chip, ...outcomes[i] }));
    return sort(answered, ({ known }) => -known).slice(0, MARKED_CHIPS);
  });
  const ruledOut = learned.map((target) => {
    const negatives = marked.flat().flatMap(({ chip, best }) => (best === target ? chip : []));
    return negatives.length > 0 ? { ...target, negatives } : target;
  });
  const readings = async (name: string, model: TargetClass[], background?: Chip[]): Promise<Readings> => [
    [`${name}: knowns named rightly`, namedRightly(await lab.test(model, model, undefined, background))],
    [`${name}: unknowns rejected`, rejected(await lab.test(model, others, undefined, background))],
  ];
  return {
    figures: [
      ...(await readings('none marked', learned)),
      ...(await readings(
        'not a target',
        learned,
        marked.length > 0 ? marked.flat().map(({ chip }) => chip) : undefined,
      )),
      ...(await readings('not that class', ruledOut)),
    ],
  };
}

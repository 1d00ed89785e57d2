// What the protocols measure. A trial runs under one seed and returns readings, in per cent unless a name says otherwise.
import { mean, range, shuffler } from 'd3-array';
import type { Remap } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../../imagery/chip.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import {
  atFieldEdge,
  bareGround,
  loneReflector,
  offCentre,
  onDarkGround,
  onOtherGround,
  overexposed,
  remapped,
  speckler,
  withNeighbour,
  type Random,
} from './alterations.ts';
import type { TargetClass } from './data-sets.ts';
import type { Alteration, Laboratory, Outcome } from './laboratory.ts';
import { auroc, calibrationError, percentOf } from './metrics.ts';

/** In a fixed order, and NaN where there was nothing to measure. */
export type Readings = [name: string, value: number][];

export interface Trial {
  /** The accuracy after each step, named by the classes that the step adds. */
  steps?: Readings;
  figures: Readings;
  notes?: string[];
}

/** The few-shot and open-set protocols average over this many choices. */
export const DRAWS = 5;

/** Of the classes, as a share: four of ten are the base, and six of ten are known in an open set. */
const BASE_SHARE = 0.4;
const KNOWN_SHARE = 0.6;

const CUT_SIDE = 96;
export const NEIGHBOUR_DISTANCE = 36;
const REMAPS: Remap[] = ['linear', 'quarter-power', 'density', 'log'];

export const accuracy = (outcomes: Outcome[]): number => percentOf(outcomes, ({ right }) => right);
export const rejected = (outcomes: Outcome[]): number => percentOf(outcomes, ({ known }) => known < 0);
export const namedRightly = (outcomes: Outcome[]): number =>
  percentOf(outcomes, ({ right, known }) => right && known >= 0);

/** Of one condition, or of a whole protocol. */
export function namingReadings(outcomes: Outcome[], condition?: string): Readings {
  const readings: Readings = [
    ['accuracy', accuracy(outcomes)],
    ['named rightly', namedRightly(outcomes)],
    ['named wrongly', percentOf(outcomes, ({ right, known }) => !right && known >= 0)],
    ['called unknown', rejected(outcomes)],
  ];
  return readings.map(([name, value]) => [condition ? `${condition}: ${name}` : name, value]);
}

const recallOf = (target: TargetClass, outcomes: Outcome[]): number =>
  accuracy(outcomes.filter(({ truth }) => truth === target));

export function meanReadings(runs: Readings[]): Readings {
  return runs[0].map(([name], index) => [name, mean(runs, (run) => run[index][1]) ?? NaN]);
}

/** Each stage holds the classes that it adds. The first is the base. */
export async function incremental(lab: Laboratory, stages: TargetClass[][]): Promise<Trial & { steps: Readings }> {
  const [base, ...later] = stages;
  const accuracies = await Array.fromAsync(stages, async (_, step) =>
    accuracy(await lab.test(stages.slice(0, step + 1))),
  );
  const [first, last] = [accuracies[0], accuracy(await lab.test(stages))];
  const baseAtLast = accuracy(await lab.test(stages, base));
  return {
    steps: stages.map((stage, step) => [stage.map(({ name }) => name).join(', '), accuracies[step]]),
    figures: [
      ['mean', mean(accuracies) ?? NaN],
      ['last', last],
      ['forgetting, first minus last', first - last],
      ['forgetting, on the base classes', first - baseAtLast],
      ['base classes, last', baseAtLast],
      ['added classes, last', accuracy(await lab.test(stages, later.flat()))],
    ],
  };
}

export const shareOf = (classes: TargetClass[], share: number): number => Math.ceil(classes.length * share);

/** The base, then `step` classes at a time. */
export function staged(
  classes: TargetClass[],
  step: number,
  baseCount = shareOf(classes, BASE_SHARE),
): TargetClass[][] {
  const later = range(baseCount, classes.length, step).map((first) => classes.slice(first, first + step));
  return [classes.slice(0, baseCount), ...later];
}

export async function fewShot(lab: Laboratory, classes: TargetClass[], shots: number): Promise<Trial> {
  const [base, ...later] = staged(classes, 1);
  const runs = await Array.fromAsync(range(DRAWS), (draw) =>
    incremental(lab, [base, ...later.map(([target]) => [lab.thinned(target, shots, draw)])]),
  );
  return { steps: meanReadings(runs.map((run) => run.steps)), figures: meanReadings(runs.map((run) => run.figures)) };
}

async function openSetReadings(lab: Laboratory, classes: TargetClass[], learned: TargetClass[]): Promise<Readings> {
  const others = classes.filter((target) => !learned.includes(target));
  const knowns = await lab.test(learned);
  const unknowns = await lab.test(learned, others);
  const scoresOf = (outcomes: Outcome[]): number[] => outcomes.map(({ known }) => known);
  return [
    ['AUROC', auroc(scoresOf(knowns), scoresOf(unknowns))],
    ['knowns named rightly', namedRightly(knowns)],
    ['knowns called unknown', rejected(knowns)],
    ['unknowns rejected', rejected(unknowns)],
    [
      'unknowns named with 90% confidence',
      percentOf(unknowns, ({ known, confidence }) => known >= 0 && confidence >= 0.9),
    ],
  ];
}

export async function openSet(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const knownCount = Math.round(classes.length * KNOWN_SHARE);
  const runs = await Array.fromAsync(range(DRAWS), (draw) => {
    const first = Math.floor((draw * classes.length) / DRAWS);
    return openSetReadings(lab, classes, [...classes, ...classes].slice(first, first + knownCount));
  });
  return { figures: meanReadings(runs) };
}

export async function oneKnown(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  return { figures: meanReadings(await Array.fromAsync(classes, (target) => openSetReadings(lab, classes, [target]))) };
}

/** All classes at once, on the test chips as they are. */
export async function plain(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const tested = classes.filter(({ test }) => test.length > 0);
  const outcomes = await lab.test(classes);
  return {
    figures: [
      ...namingReadings(outcomes),
      ['calibration error', calibrationError(outcomes)],
      ...tested.map((target): Readings[0] => [`recall of ${target.name}`, recallOf(target, outcomes)]),
    ],
  };
}

export async function perClass(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const outcomes = await lab.test(staged(classes, 1));
  const recalls = classes.map((target): Readings[0] => [target.name, recallOf(target, outcomes)]);
  return { figures: [...recalls, ['overall', accuracy(outcomes)]] };
}

async function underAlterations(
  lab: Laboratory,
  classes: TargetClass[],
  alterations: [string, Alteration][],
): Promise<Trial> {
  const altered = await Array.fromAsync(alterations, async ([name, alter]): Promise<Readings[0]> => [
    name,
    accuracy(await lab.test(classes, classes, alter)),
  ]);
  return { figures: [['unaltered', accuracy(await lab.test(classes))], ...altered] };
}

export function shifted(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const random = lab.random('shift');
  return underAlterations(
    lab,
    classes,
    [3, 12].map((reach) => [`up to ${reach} pixels off`, (chip) => offCentre(chip, CUT_SIDE, reach, random)]),
  );
}

/** A test chip of another class than the given one, if there is another. */
function donorAmong(classes: TargetClass[], truth: TargetClass, random: Random): Chip {
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const tested = classes.filter(({ test }) => test.length > 0);
  return pick(pick(tested.length > 1 ? tested.filter((target) => target !== truth) : tested).test);
}

export async function besideNeighbour(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const random = lab.random('neighbour');
  const park: Alteration = (chip, truth) =>
    withNeighbour(chip, donorAmong(classes, truth, random), NEIGHBOUR_DISTANCE, random);
  return { figures: namingReadings(await lab.test(classes, classes, park)) };
}

export async function darkGround(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const random = lab.random('dark ground');
  return { figures: namingReadings(await lab.test(classes, classes, (chip) => onDarkGround(chip, random))) };
}

export async function unevenGround(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const random = lab.random('uneven ground');
  return { figures: namingReadings(await lab.test(classes, classes, (chip) => atFieldEdge(chip, random))) };
}

export function swappedGround(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const random = lab.random('ground');
  const swap: Alteration = (chip, truth) => onOtherGround(chip, donorAmong(classes, truth, random), random);
  return underAlterations(lab, classes, [['on another class’s ground', swap]]);
}

export function stretched(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  return underAlterations(lab, classes, [
    ['twice as bright, clipped', (chip) => overexposed(chip, 2)],
    ...REMAPS.map((remap): [string, Alteration] => [`${remap} remap`, (chip) => remapped(chip, remap)]),
  ]);
}

export function speckled(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  return underAlterations(
    lab,
    classes,
    [8, 2, 1].map((looks) => [`speckle of ${counted(looks, 'look')}`, speckler(looks, lab.random('speckle'))]),
  );
}

export async function nonTargets(lab: Laboratory, classes: TargetClass[], aircraft: TargetClass[]): Promise<Trial> {
  const random = lab.random('non-targets');
  const speckle = speckler(1, random);
  const flat = (chip: Chip): Chip => ({
    ...chip,
    values: new Uint8Array(chip.values.length).fill(1),
    imaginary: undefined,
  });
  return {
    figures: [
      ['bare ground', rejected(await lab.test(classes, classes, (chip) => bareGround(chip, random)))],
      ['pure speckle', rejected(await lab.test(classes, classes, (chip) => speckle(flat(chip))))],
      ['a lone reflector', rejected(await lab.test(classes, classes, (chip) => loneReflector(chip, random)))],
      ['aircraft', rejected(await lab.test(classes, aircraft))],
      ['the learned classes', rejected(await lab.test(classes))],
    ],
  };
}

export async function byClassCount(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const shuffle = shuffler(lab.random('class count'));
  const counts = new Set(range(1, DRAWS + 1).map((step) => Math.ceil((step * classes.length) / DRAWS)));
  const runs = await Array.fromAsync(range(DRAWS), (): Promise<Readings> => {
    const order = shuffle([...classes]);
    return Array.fromAsync(counts, async (count): Promise<Readings[0]> => [
      counted(count, 'class', 'classes'),
      accuracy(await lab.test(order.slice(0, count))),
    ]);
  });
  return { figures: meanReadings(runs) };
}

export async function calibration(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const [base, ...later] = staged(classes, 1);
  const models = {
    'full classes': classes,
    '20 chips a class': classes.map((target) => lab.thinned(target, 20)),
    '5 chips beside full classes': [...base, ...later.flat().map((target) => lab.thinned(target, 5))],
  };
  const figures = await Array.fromAsync(Object.entries(models), async ([name, learned]): Promise<Readings> => {
    // Every chip here is of a learned class, so the chance that it is of none is left out.
    const outcomes = (await lab.test(learned)).map((outcome) => ({
      ...outcome,
      confidence: outcome.closedSetConfidence,
    }));
    return [
      [`${name}: calibration error`, calibrationError(outcomes)],
      [`${name}: mean confidence`, 100 * mean(outcomes, ({ confidence }) => confidence)!],
      [`${name}: accuracy`, accuracy(outcomes)],
    ];
  });
  return { figures: figures.flat() };
}

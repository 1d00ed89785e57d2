// The user's own incremental protocol.
import { range } from 'd3-array';
import { counted } from '../../../src-preload/shared/words.ts';
import { UserError } from '../../errors.ts';
import type { TargetClass } from './data-sets.ts';
import type { Laboratory } from './laboratory.ts';
import { auroc, percentOf } from './metrics.ts';
import { spelling, type Protocol } from './protocols.ts';
import { DRAWS, incremental, meanReadings, staged, type Readings, type Trial } from './trials.ts';

export const CUSTOM = 'custom';

export interface CustomProtocol {
  /** The classes to learn, in order. By default all that are not held out, sorted. */
  order?: string[];
  /** How many of them make the first stage, and each later one. */
  base?: number;
  step?: number;
  /** The training chips that each class after the first stage learns from. By default, all. */
  shots?: number;
  /** Classes that are never learned. Their test chips should be called unknown. */
  holdOut?: string[];
}

function classNamed(name: string, classes: TargetClass[]): TargetClass {
  const found =
    classes.find((target) => target.name === name) ??
    classes.find((target) => spelling(target.name) === spelling(name));
  if (found) return found;
  throw new UserError(`The data has no class "${name}". It has ${classes.map((target) => target.name).join(', ')}.`);
}

function chosenClasses(
  { order, holdOut = [], base }: CustomProtocol,
  all: TargetClass[],
): Record<'learned' | 'heldOut', TargetClass[]> {
  const heldOut = holdOut.map((name) => classNamed(name, all));
  const learned =
    order?.map((name) => classNamed(name, all)) ??
    all.filter((target) => target.train.length > 0 && !heldOut.includes(target));
  const twice = [...learned, ...heldOut].find((target, index, named) => named.indexOf(target) < index);
  const untrained = learned.find(({ train }) => train.length === 0);
  if (twice) throw new UserError(`${twice.name} is named twice. A class is learned once, or held out.`);
  if (untrained) throw new UserError(`${untrained.name} has no training chips, so it can only be held out.`);
  if (learned.length === 0) throw new UserError('Every class is held out, so there is nothing to learn.');
  if (base !== undefined && base > learned.length)
    throw new UserError(`The first stage cannot have ${base} classes: the protocol learns ${learned.length}.`);
  return { learned, heldOut };
}

/** Of the last model, at its own threshold for "unknown". */
async function lastReadings(lab: Laboratory, stages: TargetClass[][], heldOut: TargetClass[]): Promise<Readings> {
  const [knowns, unknowns] = [await lab.test(stages), await lab.test(stages, heldOut)];
  const named = (target: TargetClass): Readings[0] => [
    `${target.name} named rightly`,
    percentOf(
      knowns.filter(({ truth }) => truth === target),
      ({ right, known }) => right && known >= 0,
    ),
  ];
  const [knownScores, unknownScores] = [knowns, unknowns].map((outcomes) => outcomes.map(({ known }) => known));
  const ofUnknowns: Readings = [
    ['unknowns accepted', percentOf(unknowns, ({ known }) => known >= 0)],
    ['AUROC', auroc(knownScores, unknownScores)],
  ];
  return [
    ['named rightly', percentOf(knowns, ({ right, known }) => right && known >= 0)],
    ['named wrongly', percentOf(knowns, ({ right, known }) => !right && known >= 0)],
    ...(heldOut.length > 0 ? ofUnknowns : []),
    ...stages.flat().map(named),
  ];
}

async function run(given: CustomProtocol, lab: Laboratory, all: TargetClass[]): Promise<Trial> {
  const { learned, heldOut } = chosenClasses(given, all);
  const { base, step = 1, shots } = given;
  const [first, ...later] = staged(learned, step, base);
  const draws = await Array.fromAsync(range(shots === undefined ? 1 : DRAWS), async (draw) => {
    const thinned = (target: TargetClass): TargetClass => (shots ? lab.thinned(target, shots, draw) : target);
    const stages = [first, ...later.map((stage) => stage.map(thinned))];
    const { steps, figures } = await incremental(lab, stages);
    return { steps, figures: [...figures, ...(await lastReadings(lab, stages, heldOut))] };
  });
  return {
    steps: meanReadings(draws.map(({ steps }) => steps)),
    figures: meanReadings(draws.map(({ figures }) => figures)),
  };
}

/** Its summary states all that was given, since a finished trial is known again by that. */
export function customProtocol(given: CustomProtocol): Protocol {
  const { order, base, step = 1, shots, holdOut } = given;
  const summary = [
    order ? order.join(', ') : 'all classes in sorted order',
    `${base ?? 'two in five'} first, then ${step} at a time${shots ? ` from ${counted(shots, 'chip')} each` : ''}`,
    holdOut && `${holdOut.join(', ')} held out`,
  ];
  return {
    summary: summary.filter(Boolean).join('; '),
    inputs: [{ set: 'mstar-soc', withUntrained: true }],
    run: (lab, classes) => run(given, lab, classes),
  };
}

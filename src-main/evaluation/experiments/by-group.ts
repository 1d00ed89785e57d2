// A set whose folders have the same objects on both sides measures memory. Split by group, it measures recognition.
import { range } from 'd3-array';
import { foldsOf, groupsOf } from '../../grouping/groups.ts';
import type { TargetClass } from './data-sets.ts';
import { kept } from './kept.ts';
import { meanReadings, type Readings, type Trial } from './trials.ts';

const FOLDS = 5;

export const byGroup = (figure: string): string => `${figure}, split by group`;

/** The same objects each time, so that a laboratory knows what it has learned already. */
const splits = new WeakMap<TargetClass, TargetClass[][]>();

/** The classes with all their chips pooled, once for each fifth of the groups as the test chips. */
export function foldsByGroup(classes: TargetClass[]): TargetClass[][] {
  return kept(splits, classes[0], () => {
    const pooled = classes.flatMap((target) => [...target.train, ...target.test].map((chip) => ({ target, chip })));
    const groups = groupsOf(pooled.map(({ chip }) => chip));
    const folds = foldsOf(groups, FOLDS);
    const split = (fold: number): TargetClass[] =>
      classes.map((target) => {
        const own = range(pooled.length).filter((i) => pooled[i].target === target);
        return {
          ...target,
          train: own.filter((i) => folds[i] !== fold).map((i) => ({ ...pooled[i].chip, group: String(groups[i]) })),
          test: own.filter((i) => folds[i] === fold).map((i) => pooled[i].chip),
        };
      });
    return range(FOLDS)
      .map(split)
      .filter((some) => some.every(({ train }) => train.length > 0));
  });
}

/** A trial on the folders' split, as the papers run it, and then its figures' means over the folds by group. */
export async function onBothSplits(
  classes: TargetClass[],
  run: (classes: TargetClass[]) => Promise<Trial>,
): Promise<Trial> {
  const trial = await run(classes);
  const runs = await Array.fromAsync(foldsByGroup(classes), async (fold) => (await run(fold)).figures);
  const means: Readings = runs.length > 0 ? meanReadings(runs) : trial.figures.map(([name]) => [name, NaN]);
  return {
    ...trial,
    figures: [...trial.figures, ...means.map(([name, value]): Readings[0] => [byGroup(name), value])],
  };
}

import { group, range, rollup, sort } from 'd3-array';
import { digest } from '../../digest.ts';
import type { Example } from '../../store/labels.ts';
import type { Project } from '../../store/project.ts';

/** Enough stand-ins to tell rejection to a few points, at a cost that does not grow with the project. */
const STAND_IN_CLASSES = 10;
const STAND_INS = 240;

export interface TestSet {
  chips: Example[];
  digest: string;
  /** The groups that have a training chip too. */
  training: Set<string>;
}

/** At most `count` of the items, evenly spaced. */
export function spreadOver<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : range(count).map((i) => items[Math.floor((i * items.length) / count)]);
}

/** The test chips, and every chip of each class that was left to the app to split but could spare none. */
export function testSetOf(project: Project, examples = project.labels.examples()): TestSet {
  const chips = [...group(examples, ({ classId }) => classId).values()].flatMap((members) => {
    const test = members.filter(({ role }) => role === 'test');
    return test.length > 0 || members.some(({ roleOrigin }) => roleOrigin === 'user') ? test : members;
  });
  const training = new Set(examples.flatMap(({ role, group }) => (role === 'train' ? group : [])));
  const facts = chips.map(({ content, classId, group }) => `${content}${classId} ${group}${training.has(group)}`);
  return { chips, training, digest: digest(facts.join()) };
}

/**
 * By class, the chips that stand in for unknown objects: one of each group, the independent ones first. The choice owes
 * nothing to the model, so that any two are measured on the same.
 */
export function standInsOf({ chips, training }: TestSet): [classId: number, chips: Example[]][] {
  const byClass = spreadOver(
    sort(
      group(chips, ({ classId }) => classId),
      ([classId]) => classId,
    ),
    STAND_IN_CLASSES,
  );
  return byClass.map(([classId, members]) => {
    const firsts = rollup(
      members,
      ([first]) => first,
      ({ group }) => group,
    );
    const independentFirst = sort(firsts.values(), ({ group }) => Number(training.has(group)));
    return [classId, independentFirst.slice(0, Math.ceil(STAND_INS / byClass.length))];
  });
}

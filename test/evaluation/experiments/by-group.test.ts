import { expect, test } from 'vitest';
import { onBothSplits } from '../../../src-main/evaluation/experiments/by-group.ts';
import { generatedChips } from '../../support/generated-chips.ts';

test('what memory alone gets right counts on the folders’ split, and not on that by group', async () => {
  const classes = [0, 1].map((target) => {
    const train = generatedChips(target, 10);
    const test = train.map((chip) => ({ ...chip, values: Float32Array.from(chip.values, (value) => 2 * value) }));
    return { name: `Class ${target}`, train, test };
  });
  const lookOf = ({ values }) => Array.from(values.subarray(0, 50), (value, i) => value > values[i + 1]).join();
  const { figures } = await onBothSplits(classes, async (split) => {
    const remembered = new Set(split.flatMap(({ train }) => train.map(lookOf)));
    const tested = split.flatMap(({ test }) => test.map(lookOf));
    return {
      figures: [
        ['remembered', tested.filter((look) => remembered.has(look)).length],
        ['tested', tested.length],
      ],
    };
  });
  expect(Object.fromEntries(figures)).toEqual({
    remembered: 20,
    tested: 20,
    'remembered, split by group': 0,
    'tested, split by group': 8,
  });
});

import { range } from 'd3-array';
import { expect, test, vi } from 'vitest';
import { grownEvidence, keepEvidence, remembered } from '../../src-main/recognition/evidence-cache.ts';

const chip = (width) => ({ width, height: 1, values: new Uint8Array(width), geometry: {} });

test('only what a chip lacks is worked out, and only a chip that is watched keeps it', () => {
  const chips = [1, 2, 3].map(chip);
  keepEvidence(chips[0], [['double', 0]]);
  keepEvidence(chips[1]);
  const double = vi.fn((missing) => missing.map(({ width }) => 2 * width));
  for (let run = 0; run < 2; run++) expect(remembered(chips, 'double', double)).toEqual([0, 4, 6]);
  expect(double.mock.calls).toEqual([[chips.slice(1)], [chips.slice(2)]]);
  expect(chips.map(grownEvidence)).toEqual([undefined, [['double', 4]], undefined]);
});

test('the evidence of classes that are long gone falls away', () => {
  let evidence = [];
  for (const version of range(100)) {
    const one = chip(1);
    keepEvidence(one, evidence);
    remembered([one], 'lasting', () => [version]);
    remembered([one], `class ${version}`, () => [version]);
    evidence = grownEvidence(one);
  }
  expect(evidence.length).toBeLessThan(50);
  expect(Object.fromEntries(evidence)).toMatchObject({ lasting: 0, 'class 98': 98, 'class 99': 99 });
});

import { expect, test } from 'vitest';
import { resultsPage } from '../../../src-main/evaluation/experiments/page.ts';
import { planRuns } from '../../../src-main/evaluation/experiments/plan.ts';
import { studies } from '../../../src-main/evaluation/experiments/studies.ts';

const row = (name, mean, spread = null) => ({ name, mean, spread, values: [mean] });
const resultWith = (steps) => ({
  ...{ protocol: 'A', summary: '', label: 'dictionary', method: 'dictionary', settings: {}, seeds: 1, notes: [] },
  steps,
  figures: [row('mean', null)],
});
const heightsIn = (page) => [...page.matchAll(/cy="([^"]*)"/g)].map(([, y]) => Number(y));

test('a curve has a point for each measured step, at a height that follows its accuracy', async () => {
  const page = await resultsPage([resultWith([row('a', 100), row('b', null), row('c', 90, 1), row('d', 60)])]);
  const [top, middle, bottom, ...rest] = heightsIn(page);
  expect(rest).toEqual([]);
  expect(bottom).toBeGreaterThan(top);
  expect((middle - top) / (bottom - top)).toBeCloseTo(1 / 4);
});

test.each([0, 50, 100])('a flat curve at %i%% is drawn', async (level) => {
  const heights = heightsIn(await resultsPage([resultWith([row('a', level), row('b', level)])]));
  expect(heights.filter(Number.isFinite)).toHaveLength(2);
});

test('class names stay text', async () => {
  const page = await resultsPage([resultWith([row('<script>alert("x")</script>', 99)])]);
  expect(page).toContain('&lt;script&gt;');
  expect(page).not.toContain('<script');
});

test.each(Object.keys(studies))('each variant of %s has valid settings of its own', (name) => {
  const runs = planRuns([name], {}).map(({ protocol, learner }) => JSON.stringify([protocol, learner]));
  expect(new Set(runs).size).toBe(studies[name].protocols.length * (studies[name].variants.length + 1));
});

import { decode } from 'cbor-x';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fuse, fused } from '../../src-main/recognition/fused/index.ts';
import { nextModel } from '../../src-main/recognition/life-cycle.ts';
import { completeSettings, methods } from '../../src-main/recognition/methods.ts';
import { readModelFile } from '../../src-main/recognition/model-file.ts';
import { generatedChips } from '../support/generated-chips.ts';

const prediction = (known: number, ...probabilities: number[]) => ({
  best: probabilities.indexOf(Math.max(...probabilities)),
  known,
  probabilities: Float32Array.from(probabilities),
});

test('the surer method decides, and says how well known the chip is', () => {
  const { best, known, probabilities } = fuse(prediction(0.5, 0.64, 0.36), prediction(-0.2, 0.1, 0.9), 2);
  expect([best, known]).toEqual([1, -0.2]);
  expect(probabilities[1]).toBeCloseTo(1.8 / (0.8 + 1.8), 6);
});

test('where both agree, the first says how well known the chip is', () => {
  expect(fuse(prediction(0.5, 0.6, 0.4), prediction(-0.2, 0.9, 0.1), 2)).toMatchObject({ best: 0, known: 0.5 });
});

test('a class that neither names is as well known as the less sure of them finds the chip', () => {
  expect(fuse(prediction(0.5, 0.6, 0.4, 0), prediction(0.1, 0, 0.4, 0.6), 2)).toMatchObject({ best: 1, known: 0.1 });
});

test('two methods that rule each other out still give probabilities', () => {
  expect([...fuse(prediction(1, 1, 0), prediction(1, 0, 1), 2).probabilities]).toEqual([0.5, 0.5]);
});

test('what the first rejects stays unknown, though the second outvotes it, except in revision 1', () => {
  const knownIn = (revision) => fuse(prediction(-0.3, 0.06, 0.04), prediction(0.4, 0.1, 0.9), revision).known;
  expect([1, 2].map(knownIn)).toEqual([0.4, -0.3]);
});

test('it has provisional classes and negative examples, and its confidence allows for none of the classes', async () => {
  const { shared } = await readModelFile(join(import.meta.dirname, '../fixtures/format-1/fused.trimodel'));
  const step = (target, count, seed = 1) => ({ name: 'A', chips: generatedChips(target, count, { seed }) });
  const update = {
    ...{ revision: methods.fused.revision, settings: completeSettings('fused'), seed: 1 },
    classes: [{ learned: step(0, 40) }, { learned: step(1, 4) }],
    background: step(2, 40),
  };
  const host = { read: (chips) => chips, trainShared: async () => decode(shared.data()) };
  const { model, provisional } = await nextModel(fused, update, host);
  expect([provisional, methods.fused.validate(model)]).toEqual([[false, true], true]);

  const scorer = fused.scorer(model);
  onTestFinished(() => scorer.dispose());
  const [own, marked] = [0, 2].map((target) => scorer.predict(step(target, 4, 2).chips));
  expect(own.map(({ best, known }) => known >= 0 && best)).toEqual([0, 0, 0, 0]);
  for (const { best, known, probabilities } of marked)
    expect([known < 0, probabilities[best] < 0.1]).toEqual([true, true]);
});

import { mean } from 'd3-array';
import { registered } from '../../../src-main/recognition/registered/index.ts';
import { RegisteredSettings } from '../../../src-main/recognition/registered/settings.ts';
import { loadedModel } from '../../support/models.ts';

export const settings = RegisteredSettings.parse({});

export const learn = (chips, more = {}) => registered.learn({ chips, settings, seed: 1, ...more });

export const scorerOf = (models) => registered.scorer(loadedModel('registered', models, settings));

export function predict(parts, chips) {
  const scorer = scorerOf(parts);
  const predictions = scorer.predict(chips);
  scorer.dispose();
  return predictions;
}

export const knownShare = (predictions) => mean(predictions, ({ known }) => Number(known >= 0));

/** `chipsByClass` is in the order of the parts. */
export function accuracy(parts, chipsByClass) {
  const truths = chipsByClass.flatMap((chips, index) => chips.map(() => index));
  return mean(predict(parts, chipsByClass.flat()), ({ best }, i) => Number(best === truths[i]));
}

export function chipOf(width, height, valueAt, geometry = {}) {
  const values = new Float32Array(width * height).map((_, i) => valueAt(i % width, Math.floor(i / width)));
  return { width, height, values, geometry };
}

export const pixelOf = ({ width, values }, x, y) => values[Math.floor(y) * width + Math.floor(x)];

/** The chip with `across` by `along` pixels for each of its own. */
export const enlarged = (chip, across, along = across, geometry = {}) =>
  chipOf(chip.width * across, chip.height * along, (x, y) => pixelOf(chip, x / across, y / along), geometry);

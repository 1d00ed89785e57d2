import { bisectLeft } from 'd3-array';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { levelsOf, NODATA } from '../../src-main/preprocess/levels.ts';

const UNWARPED = { crossRange: 1, range: 1, shadow: 1 };
const chipOf = (values) => ({ width: values.length, height: 1, values: Float32Array.from(values), geometry: {} });

test('a level counts the Rayleigh quantiles of the chip that lie below a pixel, whatever its values', () => {
  const value = fc.oneof(fc.float(), fc.integer({ min: -2, max: 9 }), fc.float({ min: 1, max: 1.0078125 }));
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 144, size: 'max' }), (values) => {
      const sorted = Float32Array.from(values.filter((one) => !Number.isNaN(one))).sort();
      const edges = Array.from({ length: 255 }, (_, level) => {
        const share = 1 - 4096 ** -(((level + 1) / 256) ** 2);
        return sorted[Math.floor(share * sorted.length + 1e-9)];
      });
      const expected = values.map((one) => (Number.isNaN(one) ? NODATA : bisectLeft(edges, one)));
      expect([...levelsOf(chipOf(values), UNWARPED).values]).toEqual(expected);
    }),
  );
});

test('changing the levels of a chip leaves those of the next call as they were', () => {
  const chip = chipOf([3, 1, 2, 5]);
  const { values } = levelsOf(chip, UNWARPED);
  const before = [...values];
  values.fill(NODATA);
  expect([...levelsOf(chip, UNWARPED).values]).toEqual(before);
});

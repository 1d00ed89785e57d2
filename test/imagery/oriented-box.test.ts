import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { areaOf, boxAround, leastRectangle, sidesOf, turned } from '../../src-preload/shared/oriented-box.ts';

test('a box turns clockwise on the screen', () => {
  expect(turned([0, 0, 4, 2], 90)[0].map(Math.round)).toEqual([3, -1]);
});

test('the least rectangle of a turned box, with points inside it, is that box', () => {
  const share = fc.double({ min: 0.01, max: 0.99, noNaN: true });
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 359 }), fc.array(fc.tuple(share, share)), (angleDeg, shares) => {
      const [a, b, c, d] = turned([10, 20, 97, 45], angleDeg);
      const inside = shares.map(([u, v]) => [0, 1].map((i) => a[i] + u * (b[i] - a[i]) + v * (d[i] - a[i])));
      const found = leastRectangle([c, ...inside, a, d, b]);
      expect(sidesOf(found)).toEqual({ length: expect.closeTo(87), width: expect.closeTo(25) });
      expect(areaOf(found)).toBeCloseTo(87 * 25);
      expect(boxAround(found)).toEqual(boxAround([a, b, c, d]).map((edge) => expect.closeTo(edge)));
    }),
  );
});

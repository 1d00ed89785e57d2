import { expect, test } from 'vitest';
import { groundSpotOf, sameSpots } from '../../src-main/grouping/spots.ts';

const pairsOf = (spots, firstNew = 0) => [...new Set(sameSpots(spots, firstNew).map((pair) => pair.toSorted().join()))];

test('two boxes about one target are on one spot, but not neighbours, nor the same box in another image', () => {
  const boxed = (image, x, side = 30) => ({ inImage: { image, box: [x, 0, x + side, side] } });
  const spots = [
    boxed('a', 0),
    boxed('a', 10),
    boxed('a', 32),
    boxed('b', 0),
    null,
    boxed('a', 200, 90),
    boxed('a', 205, 10),
  ];
  expect(pairsOf(spots)).toEqual(['0,1', '5,6']);
  expect(pairsOf(spots, 6)).toEqual(['5,6']);
});

test.each([0, 52, 89])('another pass over a target at latitude %i is on its spot, at any spacing', (lat) => {
  const METRES_A_DEGREE = 111_200;
  const seen = (northM, spacing, lon = 180) => ({
    onGround: groundSpotOf({
      ...{ width: 128, height: 128, box: { width: 30 / spacing, height: 40 / spacing } },
      centre: { lon, lat: lat + northM / METRES_A_DEGREE, spacingM: { x: spacing, y: spacing } },
    } as never),
  });
  const otherHemisphere = { onGround: { ...seen(0, 1).onGround, at: seen(0, 1).onGround.at.with(2, -7e6) } };
  expect(pairsOf([seen(0, 1), seen(12, 0.5, -180), seen(40, 1), otherHemisphere])).toEqual(['0,1']);
});

import { randomLcg } from 'd3-random';
import proj4 from 'proj4';
import { expect, test } from 'vitest';
import { interpolateTiePoints } from '../../../src-main/imagery/geolocation/tie-points.ts';

const random = randomLcg(0.3);
const grid = (side) =>
  Array.from({ length: side ** 2 }, (_, i) => [i % side, Math.floor(i / side)].map((at) => (200 * at) / (side - 1)));

test.each([
  ['a grid across the antimeridian', 'EPSG:32660', [6e5, 6e6], grid(5)],
  ['scattered points', 'EPSG:32633', [4e5, 7e6], Array.from({ length: 25 }, () => [200 * random(), 200 * random()])],
  ['a grid over the pole', '+proj=stere +lat_0=90 +datum=WGS84', [-1e5, 1e5], grid(4)],
  ['thousands of points, each given twice', 'EPSG:32633', [4e5, 7e6], [...grid(50), ...grid(50)]],
])('a swath of 200 km is followed within 5 m from %s', (_, system, [east, north], pixels) => {
  const truth = (x, y) => proj4(system, 'WGS84', [east + 1000 * x, north - 1000 * y]);
  const locate = interpolateTiePoints(pixels.map(([x, y]) => ({ x, y, lon: truth(x, y)[0], lat: truth(x, y)[1] })));
  for (const [x, y] of [
    [30, 40],
    [110, 95],
    [170, 130],
  ]) {
    const { lon, lat } = locate(x, y);
    const [foundEast, foundNorth] = proj4('WGS84', system, [lon, lat]);
    expect(Math.hypot(foundEast - east - 1000 * x, foundNorth - north + 1000 * y)).toBeLessThan(5);
    expect(Math.abs(lon)).toBeLessThanOrEqual(180);
  }
});

test('points on one line give no position', () => {
  expect(interpolateTiePoints([0, 1, 2, 3].map((at) => ({ x: at, y: at, lon: at, lat: at })))).toBeUndefined();
});

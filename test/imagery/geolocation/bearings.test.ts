import { expect, test } from 'vitest';
import { distanceM, northDegOf } from '../../../src-main/imagery/geolocation/bearings.ts';

test('a distance across a swath is the geodesic of pyproj', () => {
  expect(distanceM({ lon: 12.4, lat: 47.1 }, { lon: 9.1, lat: 47.5 })).toBeCloseTo(253486.9, -0.3);
  expect(distanceM({ lon: 179.9995, lat: 0 }, { lon: -179.9995, lat: 0 })).toBeCloseTo(111.319, 2);
});

test.each([0, 13, 125, 270])('north at %d° is found, also on a mirrored grid and on the date line', (northDeg) => {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((northDeg * Math.PI) / 180));
  const at = (x, y) => {
    const lon = 180 + (1e-5 * (x * cos + y * sin)) / Math.cos(Math.PI / 3);
    return { lon: lon > 180 ? lon - 360 : lon, lat: 60 + 1e-5 * (x * sin - y * cos) };
  };
  expect(northDegOf([at(0, 0), at(1, 0), at(0, 1)])).toBeCloseTo(northDeg, 1);
  expect(northDegOf([at(0, 0), at(-1, 0), at(0, 1)])).toBeCloseTo((360 - northDeg) % 360, 1);
});

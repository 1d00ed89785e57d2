import proj4 from 'proj4';
import { expect, test } from 'vitest';
import { pixelFinder } from '../../../src-main/imagery/geolocation/pixel-finder.ts';

const SIZE = { width: 25_000, height: 17_000 };

test.each([
  ['UTM', '+proj=utm +zone=33', [400_000, 5_000_000]],
  ['astride the date line', '+proj=utm +zone=60 +south', [700_000, 8_100_000]],
  ['over the pole', '+proj=stere +lat_0=90', [-100_000, -120_000]],
])('finds the pixel of a position in a turned and uneven grid: %s', (_, projection, [east, north]) => {
  const map = proj4(`${projection} +datum=WGS84`);
  const locate = (x: number, y: number) => {
    // As in slant range, columns are a third wider at one side than at the other.
    const range = 12 * x - 7e-5 * x * x;
    const [lon, lat] = map.inverse([east + 0.8 * range - 6 * y, north + 0.6 * range + 8 * y]);
    return { lon, lat };
  };
  const pixelAt = pixelFinder(locate, SIZE)!;
  for (const x of [0, 0.5, 9000.25, 25_000]) {
    for (const y of [0, 4321.5, 17_000])
      expect(pixelAt(locate(x, y))).toEqual([x, y].map((at) => expect.closeTo(at, 2)));
  }
  const { lon, lat } = locate(12_000, 8000);
  expect(Math.hypot(...pixelAt({ lon: lon + 180, lat: -lat }))).toBeGreaterThan(1e6);
  expect(pixelAt(locate(-200, 8000))[0]).toBeLessThan(-150);
});

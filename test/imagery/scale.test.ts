import { randomGamma, randomLcg, randomNormal } from 'd3-random';
import { expect, test } from 'vitest';
import { inspectImage } from '../../src-main/imagery/inspect.ts';
import { tiffOf } from '../support/tiff-writer.ts';
import { readBack, saved } from './formats/samples.ts';
import { gdalItems, mapGrid } from './products/vendors.ts';

const SIDE = 210;

/** `valueOf` takes the power of speckle with a mean of 1, and a standard normal number. */
function band(valueOf, { looks = 1, Type = Float32Array, side = SIDE, seed = 0.5 } = {}) {
  const source = randomLcg(seed);
  const [power, normal] = [randomGamma.source(source)(looks, 1 / looks), randomNormal.source(source)()];
  return Type.from({ length: side * side }, () => valueOf(power(), normal()));
}

const fileOf = (channels, tags = {}) =>
  tiffOf({ width: Math.sqrt(channels[0].length), height: Math.sqrt(channels[0].length), channels, tags });
const picture = band((power) => Math.max(150 + 40 * Math.log10(power), 0), { Type: Uint8Array });

test.each([
  ['amplitude', undefined, band((power) => 0.1 * Math.sqrt(power))],
  ['multi-look amplitude', undefined, band((power) => 0.1 * Math.sqrt(power), { looks: 2 })],
  ['textured amplitude', undefined, band((power, normal) => 0.1 * Math.sqrt(power) * Math.exp(0.25 * normal))],
  ['a quarter-power picture', undefined, band((power) => 80 * power ** 0.25, { Type: Uint8Array })],
  ['amplitude among undeclared fill', undefined, band((power, normal) => (normal < 0 ? -9999 : Math.sqrt(power)))],
  ['one part of a complex image', undefined, band((_, normal) => 20 * normal)],
  ['power in a chip, which shows too little speckle', undefined, band((power) => power, { side: 64 })],
  ['power', 'power', band((power) => 5000 * power)],
  ['multi-look backscatter', 'power', band((power) => 0.02 * power, { looks: 4.4 })],
  ['decibels in a chip', 'db', band((power) => 10 * Math.log10(power) - 15, { side: 40 })],
  ['positive decibels', 'db', band((power) => 10 * Math.log10(power) + 70)],
  ['a logarithmic picture', 'db', picture],
])('the scale of %s is estimated as %s', async (_, scale, values) => {
  const { geometry, origins } = await readBack(fileOf([values], mapGrid()));
  expect([geometry.scale, origins.scale]).toEqual([scale, scale && 'estimated']);
  expect(await readBack(fileOf([values]), { geometry: { scale: 'power' } })).toMatchObject({
    origins: { scale: 'given' },
  });
});

test('a logarithmic picture is read in true decibels, and inspected as it is stored', async () => {
  const { values } = await readBack(fileOf([picture]));
  expect((values[1] - values[0]) / (picture[1] - picture[0])).toBeCloseTo(10 / 40, 1);
  expect((await inspectImage(saved(fileOf([picture])), [{ x: 1, y: 0 }])).pixels[0].value).toBe(picture[1]);
});

test.each([
  [{ UNITTYPE: 'dB', SCALE: 0.01, OFFSET: -30 }, undefined, ['db', 'stated', -25]],
  [{ UNITTYPE: 'dB' }, 'power', ['db', 'stated', 500]],
  [{ DESCRIPTION: 'Gamma0_VV' }, undefined, ['power', 'derived', 500]],
  [{ DESCRIPTION: 'Gamma0_VV' }, 'amplitude', ['amplitude', 'given', 500]],
  [{ DESCRIPTION: 'Gamma0_VV', OFFSET: -520 }, undefined, ['db', 'estimated', -20]],
])("GDAL's items %o, with %s given", async (items, scale, expected) => {
  const tags = gdalItems(Object.entries(items).map((item) => [...item, 0]));
  const { geometry, origins, values } = await readBack(fileOf([Int16Array.of(500)], tags), { geometry: { scale } });
  expect([geometry.scale, origins.scale, values[0]]).toEqual(expected);
});

test.each([
  ['I and Q', 'iq', (_, normal) => 50 * normal],
  ['two polarisations in decibels', '1', (power) => 10 * Math.log10(power) - 15],
  ['two polarisations in amplitude', '1', (power) => 50 * Math.sqrt(power)],
])('two unnamed bands of %s are read as band %s', async (_, name, valueOf) => {
  const file = fileOf([0.1, 0.2].map((seed) => band(valueOf, { Type: Int16Array, side: 32, seed })));
  expect(await readBack(file)).toMatchObject({ band: name, complex: name === 'iq' });
  expect(await readBack(file, { band: '2' })).toMatchObject({ band: '2', complex: false });
});

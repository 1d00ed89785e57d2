import { XMLBuilder } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { nitfOf, noise, readBack, windowOf } from './samples.ts';

const xmlOf = (tree) => new XMLBuilder({ ignoreAttributes: false }).build(tree);
const iq = (channels, more = {}) => ({
  width: 7,
  height: channels[0].length / 7,
  type: 'SI',
  channels,
  roles: ['I', 'Q'],
  ...more,
});
const channels = [noise(Int16Array, 70, 1), noise(Int16Array, 70, 2)];
const region = { x: 1, y: 1, width: 6, height: 9 };

test.each(['P', 'R', 'B', 'S'])('I and Q are read from blocks in mode %s', async (mode) => {
  const { values, imaginary } = await readBack(nitfOf([iq(channels, { mode, block: [4, 3] })]), { region, step: 2 });
  expect([values, imaginary]).toEqual(channels.map((channel) => windowOf(channel, 7, region, 2)));
});

test.each([1, 2, 7])("a SICD's segments are one image at step %i", async (step) => {
  const segments = [
    [0, 28],
    [28, 42],
    [42, 70],
  ].map((rows) => iq(channels.map((channel) => channel.slice(...rows))));
  const xml = xmlOf({ SICD: { ImageData: { NumRows: 10 } } });
  const { values, imaginary } = await readBack(nitfOf(segments, xml), { region, step });
  expect([values, imaginary]).toEqual(channels.map((channel) => windowOf(channel, 7, region, step)));
  await expect(readBack(nitfOf(segments.slice(1), xml))).rejects.toThrow('6 of the 10 rows');
});

test('amplitude bytes go through the table, and phase is in 256ths of a turn', async () => {
  const segment = {
    width: 1,
    height: 1,
    type: 'INT',
    channels: [Uint8Array.of(3), Uint8Array.of(64)],
    roles: ['M', 'P'],
  };
  const read = (AmpTable) =>
    readBack(nitfOf([segment], xmlOf({ SICD: { ImageData: { PixelType: 'AMP8I_PHS8I', AmpTable } } })));
  expect(await read()).toMatchObject({ values: [expect.closeTo(0)], imaginary: [3] });
  expect((await read({ Amplitude: { '@_index': 3, '#text': 0.5 } })).imaginary).toEqual([0.5]);
});

test('a plain NITF is placed by its corners, and a compressed one is refused by name', async () => {
  const corners = '+10.000+020.000+10.000+020.060+09.910+020.060+09.910+020.000';
  const { locate } = await readBack(nitfOf([iq(channels, { corners })]));
  expect(locate(3.5, 1.5)).toEqual({ lon: expect.closeTo(20.03, 6), lat: expect.closeTo(9.99, 6) });
  await expect(readBack(nitfOf([iq(channels, { compression: 'C8N001' })]))).rejects.toThrow('JPEG 2000');
});

test('corners may be in UTM', async () => {
  const corners = ['5000000000000', '5000600000000', '5000600000090', '5000000000090'].map((place) => `33${place}`);
  const { locate } = await readBack(nitfOf([iq(channels, { corners: corners.join(''), cornerSystem: 'N' })]));
  expect(locate(0.5, 0.5)).toEqual({ lon: expect.closeTo(15, 6), lat: expect.closeTo(0, 6) });
});

test.each([
  [['\x07\x09'], [9, 7]],
  [
    ['\x01\0', '\x02\x03'],
    [3, 258],
  ],
  [
    ['\x07\x09', '\x07\x09', '\x07\x09'],
    [9, 7],
  ],
])('lookup tables give grey levels (%#)', async (tables, expected) => {
  const segment = { width: 2, height: 1, type: 'INT', channels: [Uint8Array.of(1, 0)], roles: [''], tables };
  expect((await readBack(nitfOf([segment]))).values).toEqual(expected);
});

// The radar flies north at 100 m/s, 3 km up and 4 km west of latitude and longitude 0, where X is up and Y is east.
const EQUATOR_M = 6378137;
const MERIDIAN_RADIUS_M = 6335439;
const poly = (...coefficients) => ({
  Coef: coefficients.map((value, power) => ({ '@_exponent1': power, '#text': value })),
});
const xyz = (X, Y, Z) => ({ X, Y, Z });
const track = xyz(poly(EQUATOR_M + 3000), poly(-4000), poly(0, 100));

function expectAt({ lon, lat }, eastM, northM) {
  expect((lon * Math.PI * EQUATOR_M) / 180).toBeCloseTo(eastM, 1);
  expect((lat * Math.PI * MERIDIAN_RADIUS_M) / 180).toBeCloseTo(northM, 1);
}

const [rangeM, northM] = [Math.hypot(3000, 4080, 50), 50];
test.each([
  ['XRGYCR', 'OTHER', Math.hypot(3000, 4080) - 5000, northM],
  ['RGZERO', 'RMA', Math.hypot(3000, 4080) - 5000, northM],
  ['RGAZIM', 'RGAZCOMP', rangeM - 5000, (northM * 5000) / rangeM],
  ['RGAZIM', 'PFA', rangeM - 5000, (northM * 5000) / rangeM],
])(
  'a target 80 m east and 50 m north is found again on a %s grid formed by %s',
  async (Type, ImageFormAlgo, rowM, columnM) => {
    const SICD = {
      ImageData: { FirstRow: 10, FirstCol: 20, SCPPixel: { Row: 10, Col: 20 } },
      GeoData: { SCP: { ECF: xyz(EQUATOR_M, 0, 0) } },
      Grid: {
        Type,
        ImagePlane: 'SLANT',
        TimeCOAPoly: poly(0),
        Row: { SS: 2, UVectECF: xyz(-0.6, 0.8, 0) },
        Col: { SS: 0.5, UVectECF: xyz(0, 0, 1) },
      },
      Position: { ARPPoly: track },
      ImageFormation: { ImageFormAlgo, TxFrequencyProc: { MinProc: 9e9, MaxProc: 10e9 } },
      SCPCOA: { GrazeAng: 36.9 },
      RgAzComp: { AzSF: 1 / 5000 },
      PFA: { PolarAngPoly: poly(0, -100 / 5000), SpatialFreqSFPoly: poly(1) },
      RMA: { INCA: { R_CA_SCP: 5000, TimeCAPoly: poly(0, 1 / 100), DRateSFPoly: poly(1) } },
    };
    const { locate, geometry, radar } = await readBack(nitfOf([iq(channels)], xmlOf({ SICD })));
    expectAt(locate(0.5 + columnM / 0.5, 0.5 + rowM / 2), 80, northM);
    expect(geometry).toMatchObject({
      spacingM: { x: 0.5, y: 2 },
      depressionDeg: 36.9,
      rangeDirection: 'down',
      plane: 'slant',
    });
    expect(radar).toEqual({ centreFrequencyHz: 9.5e9, bandwidthHz: 1e9 });
  },
);

function readSidd(RowUnitVector, ColUnitVector, ...sources) {
  const PlaneProjection = {
    ReferencePoint: { 'si:ECEF': xyz(EQUATOR_M, 0, 0), 'si:Point': { Row: 0, Col: 0 } },
    SampleSpacing: { Row: 2, Col: 3 },
    TimeCOAPoly: poly(0),
    ProductPlane: { RowUnitVector, ColUnitVector },
  };
  const segment = { width: 2, height: 2, type: 'INT', channels: [new Uint8Array(4)], roles: [''] };
  return readBack(nitfOf([segment], xmlOf({ SIDD: { Measurement: { PlaneProjection, ARPPoly: track } } }), ...sources));
}

test('a SIDD is placed by its plane, and knows which way range runs', async () => {
  const { format, locate, geometry } = await readSidd(xyz(0, 0, -1), xyz(0, 1, 0));
  expectAt(locate(10.5, 10.5), 30, -20);
  expect([format, geometry]).toEqual(['sidd', { plane: 'ground', rangeDirection: 'right', spacingM: { x: 3, y: 2 } }]);
});

test('a SIDD on a turned grid gives the angle in its oblong pixels, and the band of its SICD', async () => {
  const source = xmlOf({ SICD: { ImageFormation: { TxFrequencyProc: { MinProc: 9e9, MaxProc: 10e9 } } } });
  // Range runs 0.8 m down for each 0.6 m to the right: two rows for each column.
  const { format, geometry, radar } = await readSidd(xyz(0, 0.8, -0.6), xyz(0, 0.6, 0.8), source);
  expect([format, geometry.rangeDirection, radar]).toEqual([
    'sidd',
    153.43,
    { centreFrequencyHz: 9.5e9, bandwidthHz: 1e9 },
  ]);
});

test('a SIDD whose plane holds the line of sight is in the slant plane', async () => {
  const { geometry } = await readSidd(xyz(-0.6, 0.8, 0), xyz(0, 0, 1));
  expect(geometry).toEqual({ plane: 'slant', rangeDirection: 'down', spacingM: { x: 3, y: 2 } });
});

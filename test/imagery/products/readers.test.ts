import { File, ready } from 'h5wasm/node';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { wholeImage } from '../../../src-main/imagery/chip.ts';
import { distanceM } from '../../../src-main/imagery/geolocation/bearings.ts';
import { inspectImage } from '../../../src-main/imagery/inspect.ts';
import { openRaster } from '../../../src-main/imagery/open.ts';
import { scratchFolder } from '../../support/data.ts';
import { greyPng } from '../../support/image-writers.ts';
import { bytesIn, geoKeyTags } from '../../support/tiff-writer.ts';
import { windowOf } from '../formats/samples.ts';
import * as made from './vendors.ts';

const { HEIGHT, ORIGIN, TIE_POINTS, TIME, WIDTH, mapGrid, positionOf, ramp, tiff, written } = made;

const near = (value, digits = 2) => expect.closeTo(value, digits);
const TEN_METRES = { x: near(10), y: near(10) };

/** What `inspect` says of a product, with its pixel at column 3 of row 2. */
async function inspect(files, name = '', options = {}) {
  const { pixels, ...inspection } = await inspectImage(join(written(files), name), [{ x: 3, y: 2 }], options);
  return { ...inspection, pixel: pixels[0] };
}

const expectPlaced = ({ pixel }) => expect(distanceM(pixel, positionOf(3.5, 2.5))).toBeLessThan(0.5);

describe('Sentinel-1', () => {
  const geometry = {
    plane: 'ground',
    rangeDirection: 'right',
    spacingM: { x: 10, y: 14 },
    depressionDeg: 51,
    scale: 'amplitude',
  };

  test('a GRD offers its polarisations, and reads the co-polarised one', async () => {
    const found = await inspect(made.sentinelGrd());
    expect(found).toMatchObject({
      format: 'safe',
      bands: ['VV', 'VH'],
      band: 'VV',
      geometry,
      time: TIME,
      pixel: { value: 83 },
    });
    expectPlaced(found);
    for (const band of ['vh', '2'])
      expect(await inspect(made.sentinelGrd(), '', { band })).toMatchObject({ band: 'VH', pixel: { value: 2083 } });
    await expect(inspect(made.sentinelGrd(), '', { band: 'HH' })).rejects.toThrow('it offers VV, VH');
  });

  test('one image of it has the same geometry', async () => {
    const found = await inspect(made.sentinelGrd(), 'measurement/s1a-iw-grd-vh-a-002.tiff');
    expect(found).toMatchObject({ band: 'VH', geometry, time: TIME });
  });

  test('the bursts and swaths of an SLC join into one image', async () => {
    const raster = await openRaster(written(made.sentinelSlc()));
    expect(raster.info).toMatchObject({
      width: 41,
      height: 37,
      complex: true,
      geometry: { plane: 'slant', depressionDeg: 53 },
    });
    const isCovered = (x, y) => (x >= 1 && x <= 22 && y >= 2 && y < 32) || (x >= 19 && y >= 7);
    const places = Array.from({ length: 41 * 37 }, (_, index) => [index % 41, Math.floor(index / 41)]);
    const [columns, rows] = [0, 1].map((axis) => places.map((place) => (isCovered(...place) ? place[axis] : NaN)));
    for (const [region, step] of [
      [wholeImage(raster.info), 1],
      [{ x: 2, y: 1, width: 38, height: 35 }, 3],
    ]) {
      const { values, imaginary } = await raster.read(region, step);
      expect([[...values], [...imaginary]]).toEqual([columns, rows].map((all) => windowOf(all, 41, region, step)));
    }
    expect(distanceM(raster.locate(30, 20), positionOf(30, 20))).toBeLessThan(0.5);
    await raster.close();
  });
});

describe('Capella', () => {
  test.each([0, 33.3, 125, 270, 324.7])('a GEO whose beam points to %d°', async (bearingDeg) => {
    const found = await inspect({ a: tiff([ramp()], made.capellaTags({ bearingDeg })) }, 'a');
    const rangeDirection = { 0: 'up', 270: 'left' }[bearingDeg] ?? bearingDeg;
    expect(found).toMatchObject({
      band: 'HH',
      geometry: { rangeDirection, depressionDeg: 52, plane: 'ground', spacingM: TEN_METRES },
      origins: { rangeDirection: 'derived', depressionDeg: 'stated', spacingM: 'derived' },
      radar: { centreFrequencyHz: 9.65e9, bandwidthHz: 5e8 },
      time: TIME,
    });
  });

  test('the angle is that on the pixel grid, where pixels are oblong or the grid is mirrored', async () => {
    const directionOn = async (east, south) => {
      const tags = { 34264: Float64Array.of(east, 0, 0, 5e5, 0, -south, 0, 5316300, 0, 0, 0, 0, 0, 0, 0, 1) };
      const file = tiff([ramp()], { ...made.capellaTags({ bearingDeg: 45 }), ...tags });
      return (await inspect({ a: file }, 'a')).geometry.rangeDirection;
    };
    expect([await directionOn(2, 2 * Math.sqrt(3)), await directionOn(-2, 2)]).toEqual([near(60, 1), near(315, 1)]);
  });

  test('the user overrules what is derived, and not what is stated', async () => {
    const given = { geometry: { rangeDirection: 10, depressionDeg: 20 } };
    expect(await inspect(made.capellaDelivery(), '', given)).toMatchObject({
      geometry: { rangeDirection: 10, depressionDeg: 52 },
      origins: { rangeDirection: 'given', depressionDeg: 'stated' },
    });
  });

  const { position, velocity } = made.stateOf(125);
  const towards = [4130026, 1106637, 4716876].map((value, axis) => (value - position[axis]) / 6.4e5);
  const polar = {
    row_sample_spacing: 0.3,
    col_sample_spacing: 0.2,
    row_direction: towards,
    col_direction: velocity.map((v) => v / 7000),
  };
  test.each([
    [{ type: 'slant_plane', delta_range_sample: 0.25 }, 'right', { x: 0.25, y: 0.1 }],
    [{ type: 'pfa', ...polar }, 'down', { x: 0.2, y: 0.3 }],
  ])('an SLC with only its sidecar (%#)', async (grid, rangeDirection, spacingM) => {
    const files = {
      'a.tif': tiff([ramp(Int16Array), ramp(Int16Array)], TIE_POINTS, { complex: true }),
      'a_extended.json': made.capellaJson({ type: 'SLC', grid }),
    };
    expect((await inspect(files, 'a.tif')).geometry).toMatchObject({ plane: 'slant', rangeDirection, spacingM });
  });
});

describe('ICEYE', () => {
  const tagged = (type, more, items = []) =>
    made.gdalItems([['ICEYE_PROPERTIES', JSON.stringify(made.iceyeProperties(type, more))], ...items]);

  test('a GRD has its shadows down', async () => {
    expect(await inspect(made.iceyeDelivery())).toMatchObject({
      geometry: { plane: 'ground', rangeDirection: 'down', spacingM: { x: 0.1, y: 0.2 }, depressionDeg: 58 },
      time: TIME,
    });
  });

  test('an older one has its range along the rows', async () => {
    const items = { SATELLITE_NAME: 'ICEYE-X2', INCIDENCE_CENTER: 30, RANGE_SPACING: 2.5, AZIMUTH_SPACING: 2 };
    const tags = made.gdalItems([...Object.entries(items), ['ACQUISITION_START_UTC', TIME.replace('Z', '000')]]);
    expect(await inspect({ a: tiff([ramp()], { ...tags, ...TIE_POINTS }) }, 'a')).toMatchObject({
      geometry: { plane: 'ground', rangeDirection: 'right', spacingM: { x: 2.5, y: 2 }, depressionDeg: 60 },
      time: TIME,
    });
  });

  test('one that was warped onto a map no longer has', async () => {
    const { geometry } = await inspect({ a: tiff([ramp()], { ...tagged('GRD-COG'), ...mapGrid() }) }, 'a');
    expect(geometry).toMatchObject({ rangeDirection: 280, spacingM: TEN_METRES });
  });

  test('an SLC is amplitude, which may be stored as its fourth root, and phase', async () => {
    const mapping = { 'iceye:amplitude_mapping': { function: 'power', parameters: { exponent: 0.25, scale: 2 } } };
    const scales = [
      ['SCALE', 3 / 83, 0],
      ['SCALE', Math.PI / 83, 1],
      ['OFFSET', -Math.PI / 2, 1],
    ];
    const found = await inspect({ a: tiff([ramp(), ramp()], tagged('SLC-COG', mapping, scales)) }, 'a');
    expect(found).toMatchObject({ band: 'VV', geometry: { plane: 'slant' }, pixel: { re: near(0), im: near(-40.5) } });
  });

  test('rational polynomials place an image that has nothing else', async () => {
    const polynomial = (index, value) => Array.from({ length: 20 }, (_, term) => (term === index ? value : 0));
    const corner = positionOf(WIDTH, 0);
    const [offsets, scales] = [
      [HEIGHT / 2 - 0.5, WIDTH / 2 - 0.5, 48, 15, 0],
      [HEIGHT / 2, WIDTH / 2, corner.lat - 48, corner.lon - 15, 500],
    ];
    const numbers = [0, 0, offsets, scales, polynomial(2, -2), polynomial(0, 2), polynomial(1, 1), polynomial(0, 1)];
    expectPlaced(await inspect({ a: tiff([ramp()], { 50844: Float64Array.from(numbers.flat()) }) }, 'a'));
  });
});

describe('Umbra', () => {
  // The radar lies at 280°, so the beam points to 100°, on a grid whose up is 30°.
  const expected = {
    geometry: { rangeDirection: 70, depressionDeg: 42 },
    radar: { centreFrequencyHz: 9.6e9 },
    time: TIME,
  };

  test('a GEC with its metadata', async () => expect(await inspect(made.umbraDelivery())).toMatchObject(expected));

  test('a GEC with a STAC item', async () => {
    const properties = {
      start_datetime: TIME,
      'view:azimuth': 280,
      'view:incidence_angle': 48,
      'sar:center_frequency': 9.6,
    };
    const files = {
      'a_GEC.tif': made.umbraDelivery('a')['a_GEC.tif'],
      'a.stac.v2.json': JSON.stringify({ properties }),
    };
    expect(await inspect(files)).toMatchObject(expected);
  });
});

test.each(['', 'product.xml', 'imagery_HH.tif'])('a RADARSAT-2 SLC, opened at "%s"', async (name) => {
  const found = await inspect(made.radarsat(), name);
  expect(found).toMatchObject({
    geometry: { plane: 'slant', rangeDirection: 'left', spacingM: { x: 4.7, y: 5.1 }, depressionDeg: 58 },
    radar: { centreFrequencyHz: 5.405e9, bandwidthHz: 3e7 },
    time: TIME,
    pixel: { re: 83, im: -17 },
  });
  expectPlaced(found);
});

test.each([
  ['SSC', 90, { plane: 'slant', rangeDirection: 'right', spacingM: { x: near(0.5), y: 0.9 } }, { re: 83, im: -17 }],
  ['MGD', 268, { plane: 'ground', rangeDirection: 'left', spacingM: { x: 10, y: 10 } }, { value: 83 }],
  ['EEC', 281, { plane: 'ground', rangeDirection: 281, spacingM: TEN_METRES }, { value: 83 }],
])('a TerraSAR-X %s', async (variant, bearingDeg, geometry, pixel) => {
  const files = made.terrasar(variant, bearingDeg);
  const found = await inspect(files);
  expect(found).toMatchObject({
    format: 'tsx',
    band: 'HH',
    geometry: { ...geometry, depressionDeg: 49 },
    time: TIME,
    pixel,
  });
  expectPlaced(found);
  expect((await inspect(files, Object.keys(files)[1])).geometry).toEqual(found.geometry);
});

describe('SNAP', () => {
  test('a GeoTIFF names its bands, their scaling and their nodata', async () => {
    const bands = [
      ['Sigma0_VV', 'intensity', { NO_DATA_VALUE_USED: true, NO_DATA_VALUE: 83 }],
      ['ratio', '', { VIRTUAL_BAND: true }],
      ['Sigma0_VH_db', 'intensity_db', { SCALING_FACTOR: 0.1, SCALING_OFFSET: -30 }],
    ];
    const files = { a: tiff([ramp(), ramp()], { 65000: made.dimapXml(bands), ...mapGrid() }) };
    expect(await inspect(files, 'a')).toMatchObject({
      bands: ['Sigma0_VV', 'Sigma0_VH_db'],
      geometry: { scale: 'power', rangeDirection: 80, depressionDeg: 52, spacingM: TEN_METRES },
      pixel: { nodata: true },
      time: TIME,
    });
    expect(await inspect(files, 'a', { band: '2' })).toMatchObject({
      geometry: { scale: 'db' },
      pixel: { value: near(-21.7) },
    });
  });

  test.each([
    [true, { plane: 'ground', rangeDirection: 80, spacingM: TEN_METRES }],
    [false, { plane: 'slant', rangeDirection: 'right', spacingM: { x: 2.3, y: 14 } }],
  ])('BEAM-DIMAP (on a map: %s)', async (isOnMap, geometry) => {
    const found = await inspect(made.dimap({ isOnMap }), 'scene.dim');
    expect(found).toMatchObject({ bands: ['VV', 'Sigma0_VH'], geometry, pixel: { re: 83, im: -17 }, time: TIME });
    expect(found.radar).toEqual({ centreFrequencyHz: 5.405e9 });
    expectPlaced(found);
    const other = await inspect(made.dimap({ isOnMap }), '', { band: 'Sigma0_VH' });
    expect(other).toMatchObject({ geometry: { scale: 'power' }, pixel: { value: 2083 } });
  });
});

describe('ENVI', () => {
  const indices = {
    bsq: (x, y, band) => (band * HEIGHT + y) * WIDTH + x,
    bil: (x, y, band) => (2 * y + band) * WIDTH + x,
    bip: (x, y, band) => 2 * (y * WIDTH + x) + band,
  };

  test.each(Object.entries(indices))('two complex bands in %s order', async (interleave, indexOf) => {
    const header = made.enviHeader({
      bands: 2,
      'data type': 6,
      interleave,
      'header offset': 5,
      'band names': '{\n HH,\n HV }',
    });
    const files = {
      'a.hdr': header.replaceAll('\n', '\r\n'),
      a: Buffer.concat([Buffer.alloc(5), bytesIn(ramp(Float32Array, 0, 4 * HEIGHT), true)]),
    };
    const re = 2 * indexOf(3, 2, 1);
    expect((await inspect(files, 'a.hdr', { band: 'HV' })).pixel).toMatchObject({ re, im: re + 1 });
  });

  const corner = (x, y) => [x + 1, y + 1, positionOf(x, y).lat, positionOf(x, y).lon];
  test.each([
    { 'map info': `{UTM, 1, 1, ${ORIGIN}, 9.996, 9.996, 33, North, WGS-84, units=Meters}` },
    { 'map info': `{Any, 21, 16, 500000, 5316300.2, 9.996, 9.996}`, 'coordinate system string': `{${made.UTM_WKT}}` },
    { 'geo points': `{${[corner(0, 0), corner(40, 0), corner(0, 30)].join(',\n')}}` },
  ])('positions (%#)', async (fields) => {
    const header = made.enviHeader({ 'data type': 12, 'byte order': 0, 'data gain values': '{0.5}', ...fields });
    const found = await inspect({ 'a.img.hdr': header, 'a.img': bytesIn(ramp()) }, 'a.img');
    expect(found.pixel.value).toBe(41.5);
    expectPlaced(found);
  });
});

describe('NISAR', () => {
  async function nisar(datasets) {
    await ready;
    const folder = scratchFolder();
    const file = new File(join(folder, 'a.h5'), 'w');
    for (const [path, [data, shape, dtype]] of Object.entries({
      'identification/zeroDopplerStartTime': [TIME.replace('Z', '000000')],
      ...datasets,
    })) {
      const names = `science/LSAR/${path}`.split('/');
      const group = names
        .slice(0, -1)
        .reduce((parent, name) => (parent.keys().includes(name) ? parent.get(name) : parent.create_group(name)), file);
      group.create_dataset({ name: names.at(-1), data, shape, dtype });
    }
    file.close();
    return await inspectImage(folder, [{ x: 3, y: 2 }]);
  }
  const steps = (length, first, step) => [Float64Array.from({ length }, (_, index) => first + index * step)];
  /** Of two heights, of which the second is at sea level. */
  const cube = (valueAt) => [
    Float64Array.from({ length: 8 }, (_, i) => (i < 4 ? 0 : valueAt(i % 2, (i >> 1) % 2))),
    [2, 2, 2],
  ];
  const heights = { heightAboveEllipsoid: steps(2, -500, 500), incidenceAngle: cube(() => 40) };

  test('an RSLC', async () => {
    const at = (column, row) => positionOf(0.5 + 50 * column, 0.5 + 50 * row);
    const pairs = new Map([
      ['r', ramp(Float32Array)],
      ['i', ramp(Float32Array, -100)],
    ]);
    const { pixels, ...found } = await nisar({
      'RSLC/swaths/zeroDopplerTime': steps(HEIGHT, 100, 0.001),
      ...made.under('RSLC/swaths/frequencyA', {
        HH: [
          pairs,
          [HEIGHT, WIDTH],
          [
            ['r', '<f'],
            ['i', '<f'],
          ],
        ],
        slantRange: steps(WIDTH, 9e5, 6),
        slantRangeSpacing: [6],
        sceneCenterAlongTrackSpacing: [4.5],
        processedCenterFrequency: [1.25e9, undefined, '<d'],
      }),
      ...made.under('RSLC/metadata/geolocationGrid', {
        ...heights,
        slantRange: steps(2, 9e5, 300),
        zeroDopplerTime: steps(2, 100, 0.05),
        coordinateX: cube((...place) => at(...place).lon),
        coordinateY: cube((...place) => at(...place).lat),
      }),
    });
    expect(found).toMatchObject({
      band: 'HH',
      geometry: { plane: 'slant', rangeDirection: 'right', spacingM: { x: 6, y: 4.5 }, depressionDeg: 50 },
      radar: { centreFrequencyHz: 1.25e9 },
      time: TIME,
    });
    expect(pixels).toMatchObject([{ re: 83, im: -17 }]);
    expectPlaced({ pixel: pixels[0] });
  });

  test('a GCOV', async () => {
    const { pixels, ...found } = await nisar({
      ...made.under('GCOV/grids/frequencyA', {
        ...Object.fromEntries(['HHHH', 'HHHV', 'HVHV'].map((name) => [name, [ramp(Float32Array), [HEIGHT, WIDTH]]])),
        xCoordinates: steps(WIDTH, ORIGIN[0] + 4.998, 9.996),
        yCoordinates: steps(HEIGHT, ORIGIN[1] - 4.998, -9.996),
        projection: [32633],
      }),
      ...made.under('GCOV/metadata/radarGrid', {
        ...heights,
        losUnitVectorX: cube(() => 0.45),
        losUnitVectorY: cube(() => 0.45),
      }),
    });
    expect(found).toMatchObject({
      bands: ['HH', 'HV'],
      geometry: { scale: 'power', rangeDirection: 225, spacingM: TEN_METRES },
    });
    expectPlaced({ pixel: pixels[0] });
  });

  test('other HDF5 is refused', () => expect(nisar({})).rejects.toThrow('neither a MAT file nor a NISAR'));
});

describe('a world file', () => {
  const png = greyPng({ width: WIDTH, height: HEIGHT, values: ramp(Uint8Array) });
  const metres = [9.996, 0, 0, -9.996, ORIGIN[0] + 4.998, ORIGIN[1] - 4.998].join('\n');
  const [first, next] = [positionOf(0.5, 0.5), positionOf(1.5, 1.5)];
  const degrees = [next.lon - first.lon, 0, 0, next.lat - first.lat, first.lon, first.lat].join('\n');
  const pam = made.xmlOf({ PAMDataset: { SRS: made.UTM_WKT.replace(/\]$/, ',AUTHORITY["EPSG","32633"]]') } });

  test.each([
    { 'a.png': png, 'a.pgw': metres, 'a.prj': made.UTM_WKT },
    {
      'A.PNG': png,
      'A.PGW': `\ufeff${metres.replaceAll('.', ',').replaceAll('\n', '\r\n')}\r\n`,
      'A.PRJ': made.UTM_WKT,
    },
    { 'a.png': png, 'a.wld': metres, 'a.png.aux.xml': pam },
    { 'a.png': png, 'a.pngw': degrees },
    { 'a.tif': tiff([ramp()], geoKeyTags({ 1024: 1, 3072: 32633 })), 'a.tfw': metres },
  ])('places a picture (%#)', async (files) => {
    const found = await inspect(files, Object.keys(files)[0]);
    expect(found.geometry).toEqual({ plane: 'ground', spacingM: TEN_METRES });
    expectPlaced(found);
  });

  test('in an unnamed system gives a spacing and no position', async () => {
    const { geometry, centre } = await inspect({ 'a.png': png, 'a.pgw': metres }, 'a.png');
    expect([geometry.spacingM, centre]).toEqual([{ x: 9.996, y: 9.996 }, undefined]);
  });
});

// From PROJ 9.8.
test.each([
  [5513, 1041424.275, 744125.863, 14.4, 50.1],
  [9311, -1684563.057, -350363.685, -120, 40],
])('EPSG:%d is in the right place', async (code, x, y, lon, lat) => {
  const tags = {
    33550: Float64Array.of(10, 10, 0),
    33922: Float64Array.of(20, 15, 0, x, y, 0),
    ...geoKeyTags({ 1024: 1, 3072: code }),
  };
  expect(distanceM((await inspect({ a: tiff([ramp()], tags) }, 'a')).centre, { lon, lat })).toBeLessThan(12);
});

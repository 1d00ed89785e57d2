// Small products in each vendor's layout, as files by their paths. All show one place, at 15° east and 48° north.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { XMLBuilder } from 'fast-xml-parser';
import { scratchFolder } from '../../support/data.ts';
import { greyPng } from '../../support/image-writers.ts';
import { bytesIn, geoKeyTags, tiffOf } from '../../support/tiff-writer.ts';

export const CENTRE = { lon: 15, lat: 48, eastingM: 500_000, northingM: 5_316_300.2245 };
export const TIME = '2026-03-04T05:06:07.250Z';
export const [WIDTH, HEIGHT] = [40, 30];

const METRES_A_DEGREE = { east: 74_625.4, north: 111_190.3 };
const rad = (degrees) => (degrees * Math.PI) / 180;
const [sinLon, cosLon, sinLat, cosLat] = [15, 48].flatMap((angle) => [Math.sin(rad(angle)), Math.cos(rad(angle))]);
const CENTRE_ECEF = [4130026.2526, 1106637.1991, 4716876.3301];

const ecefOf = (east, north, up) => [
  -sinLon * east - sinLat * cosLon * north + cosLat * cosLon * up,
  cosLon * east - sinLat * sinLon * north + cosLat * sinLon * up,
  cosLat * north + sinLat * up,
];

/** A right-looking radar whose beam points to a bearing, `seconds` after it passes the centre. */
export function stateOf(bearingDeg, seconds = 0) {
  const [sin, cos] = [Math.sin(rad(bearingDeg)), Math.cos(rad(bearingDeg))];
  const velocity = ecefOf(-7000 * cos, 7000 * sin, 0);
  const offset = ecefOf(-4e5 * sin, -4e5 * cos, 5e5);
  return { position: CENTRE_ECEF.map((value, axis) => value + offset[axis] + seconds * velocity[axis]), velocity };
}

/** The position of a point on a grid of 10 m with north up, in pixel edges. */
export const positionOf = (x, y) => ({
  lon: CENTRE.lon + (10 * (x - WIDTH / 2)) / METRES_A_DEGREE.east,
  lat: CENTRE.lat - (10 * (y - HEIGHT / 2)) / METRES_A_DEGREE.north,
});

const CORNERS = [0, HEIGHT - 1].flatMap((y) => [0, WIDTH - 1].map((x) => ({ x, y, ...positionOf(x + 0.5, y + 0.5) })));

export const TIE_POINTS = {
  33922: Float64Array.from(CORNERS.flatMap(({ x, y, lon, lat }) => [x + 0.5, y + 0.5, 0, lon, lat, 0])),
  ...geoKeyTags({ 1024: 2, 2048: 4326 }),
};

/** UTM, with the image's up turned clockwise from north. */
export function mapGrid({ width = WIDTH, height = HEIGHT, spacingM = 10, turnDeg = 0 } = {}) {
  const [sin, cos] = [Math.sin, Math.cos].map((f) => 0.9996 * spacingM * f(rad(turnDeg)));
  const [x, y] = [
    CENTRE.eastingM - (cos * width - sin * height) / 2,
    CENTRE.northingM + (sin * width + cos * height) / 2,
  ];
  return {
    34264: Float64Array.of(cos, -sin, 0, x, -sin, -cos, 0, y, 0, 0, 0, 0, 0, 0, 0, 1),
    ...geoKeyTags({ 1024: 1, 3072: 32633 }),
  };
}

/** The pixel at column 3 of row 2 holds `first` + 83. */
export const ramp = (Type = Uint16Array, first = 0, height = HEIGHT) =>
  Type.from({ length: WIDTH * height }, (_, index) => first + index);

export const tiff = (channels, tags = {}, more = {}) =>
  tiffOf({ width: WIDTH, height: HEIGHT, channels, tags, ...more });

const PREVIEW = greyPng({ width: 4, height: 4, values: new Uint8Array(16) });

const builder = new XMLBuilder({ ignoreAttributes: false, attributeNamePrefix: '@', format: true });
export const xmlOf = (root) => `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build(root)}`;

const named = (names, values) => Object.fromEntries(names.split(' ').map((name, axis) => [name, values[axis]]));

export function gdalItems(items) {
  const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  const lines = items.map(
    ([name, value, band]) =>
      `<Item name="${name}"${band === undefined ? '' : ` sample="${band}"`}>${escaped(escaped(String(value)))}</Item>`,
  );
  return { 42112: `<GDALMetadata>${lines.join('')}</GDALMetadata>` };
}

export function capellaJson({ type = 'GEO', bearingDeg = 125, incidenceDeg = 38, grid = {} } = {}) {
  const at = (seconds) => new Date(Date.parse(TIME) + 1000 * seconds).toISOString().replace('Z', '000000Z');
  return JSON.stringify({
    product_type: type,
    collect: {
      start_timestamp: at(0),
      image: {
        pixel_spacing_row: 0.1,
        pixel_spacing_column: 0.4,
        processed_range_bandwidth: 5e8,
        image_geometry: { type: 'geotransform', ...grid },
        center_pixel: { incidence_angle: incidenceDeg, target_position: CENTRE_ECEF, center_time: at(5) },
      },
      radar: { center_frequency: 9.65e9, transmit_polarization: 'H', receive_polarization: 'H' },
      state: {
        state_vectors: [-13, -3, 7].map((seconds) => ({ time: at(5 + seconds), ...stateOf(bearingDeg, seconds) })),
      },
    },
  });
}

/** The TIFF tags of a north-up GEO, whose beam points to `bearingDeg`. */
export const capellaTags = ({ bearingDeg = 125, incidenceDeg = 38, ...grid } = {}) => ({
  270: capellaJson({ bearingDeg, incidenceDeg }),
  ...mapGrid(grid),
});

export const capellaDelivery = (stem = 'CAPELLA_C99_SP_GEO_HH_20260304050607_20260304050617') => ({
  [`${stem}.tif`]: tiff([ramp()], capellaTags()),
  [`${stem}.json`]: '{"type": "Feature"}',
  [`${stem}_extended.json`]: capellaJson(),
  [`${stem}_digest.json`]: '{}',
  [`${stem}_preview.tif`]: tiff([ramp(Uint8Array)]),
  [`${stem}_thumb.png`]: PREVIEW,
});

export const iceyeProperties = (type, more = {}) => ({
  start_datetime: TIME,
  'sar:product_type': type,
  'sar:polarizations': ['VV'],
  'sar:center_frequency': 9.6e9,
  'sar:pixel_spacing_range': 0.2,
  'sar:pixel_spacing_azimuth': 0.1,
  'view:azimuth': 100,
  'view:incidence_angle': 32,
  'iceye:orientation': 'shadows-down',
  ...more,
});

export const iceyeDelivery = (stem = 'ICEYE_ABC123_20260304T050607Z_1_X99_SLF') => ({
  [`${stem}_GRD.tif`]: tiff([ramp()], TIE_POINTS),
  [`${stem}_GRD.json`]: JSON.stringify({ properties: iceyeProperties('GRD-COG') }),
  [`${stem}_QLK.tif`]: tiff([ramp(Uint8Array)]),
  [`${stem}_QLK.json`]: '{}',
  [`${stem}_THM.png`]: PREVIEW,
});

export function umbraDelivery(stem = '2026-03-04-05-06-07_UMBRA-99') {
  const collect = { startAtUTC: '2026-03-04T07:06:07.25+02:00', radarCenterFrequencyHz: 9.6e9, polarizations: ['VV'] };
  return {
    [`${stem}_GEC.tif`]: tiff([ramp()], mapGrid({ turnDeg: 30 })),
    [`${stem}_METADATA.json`]: JSON.stringify({
      collects: [{ ...collect, angleAzimuthDegrees: 280, angleGrazingDegrees: 42 }],
    }),
    [`${stem}_CPHD.cphd`]: 'CPHD/1.1.0',
  };
}

export function sentinelFiles(name, image, { projection, information = {}, ...more }) {
  const product = {
    adsHeader: { startTime: TIME.replace('Z', '000'), polarisation: name.split('-')[3].toUpperCase() },
    generalAnnotation: { productInformation: { projection, radarFrequency: 5.405e9, rangeSamplingRate: 64e6 } },
    imageAnnotation: {
      imageInformation: { rangePixelSpacing: 10, azimuthPixelSpacing: 14, incidenceAngleMidSwath: 39, ...information },
    },
    ...more,
  };
  return {
    'manifest.safe': '<XFDU></XFDU>',
    'preview/quick-look.png': PREVIEW,
    'preview/icons/logo.png': PREVIEW,
    [`measurement/${name}.tiff`]: image,
    [`annotation/${name}.xml`]: xmlOf({ product }),
  };
}

export const sentinelGrd = (first = 0) => ({
  ...sentinelFiles('s1a-iw-grd-vh-a-002', tiff([ramp(Uint16Array, 2000)], TIE_POINTS), { projection: 'Ground Range' }),
  ...sentinelFiles('s1a-iw-grd-vv-a-001', tiff([ramp(Uint16Array, first)], TIE_POINTS), { projection: 'Ground Range' }),
});

/**
 * Two swaths of two bursts, each 20 lines long with a margin that is not valid. The real part of a valid pixel is its
 * column in the joined image, and the imaginary part its row.
 */
export function sentinelSlc() {
  const [width, lines] = [24, 20];
  const timeOf = (row) => `2026-03-04T05:06:${(7.25 + row * 0.00205).toFixed(6).padStart(9, '0')}`;
  const swathOf = (number, left, tops) => {
    const isValid = (line) => line >= 2 && line < 18;
    const part = (valueAt) =>
      Int16Array.from({ length: width * 2 * lines }, (_, index) => {
        const [x, y] = [index % width, Math.floor(index / width)];
        return isValid(y % lines) && x >= 1 && x <= 22
          ? valueAt(left + x, tops[Math.floor(y / lines)] + (y % lines))
          : -99;
      });
    const limits = (sample) => Array.from({ length: lines }, (_, line) => (isValid(line) ? sample : -1)).join(' ');
    const rangeTimeOf = (column) => 0.005 + column / 64e6;
    const points = [left, left + 23].flatMap((x) =>
      [tops[0], tops[1] + 19].map((y) => ({ x, y, ...positionOf(x + 0.5, y + 0.5) })),
    );
    const image = tiffOf({ width, height: 2 * lines, complex: true, channels: [part((x) => x), part((_, y) => y)] });
    return sentinelFiles(`s1a-iw${number}-slc-vv-a-00${number}`, image, {
      projection: 'Slant Range',
      information: {
        azimuthTimeInterval: 0.00205,
        slantRangeTime: rangeTimeOf(left),
        incidenceAngleMidSwath: 28 + 6 * number,
      },
      swathTiming: {
        linesPerBurst: lines,
        burstList: {
          burst: tops.map((top) => ({
            azimuthTime: timeOf(top),
            firstValidSample: limits(1),
            lastValidSample: limits(22),
          })),
        },
      },
      geolocationGrid: {
        geolocationGridPointList: {
          geolocationGridPoint: points.map(({ x, y, lon, lat }) => ({
            azimuthTime: timeOf(y),
            slantRangeTime: rangeTimeOf(x),
            longitude: lon,
            latitude: lat,
          })),
        },
      },
    });
  };
  return { ...swathOf(1, 0, [0, 14]), ...swathOf(2, 18, [5, 19]) };
}

export function radarsat() {
  const product = {
    '@xmlns': 'http://www.rsi.ca/rs2/prod/xml/schemas',
    sourceAttributes: {
      rawDataStartTime: TIME,
      radarParameters: { radarCenterFrequency: { '@units': 'Hz', '#text': 5.405e9 } },
    },
    imageGenerationParameters: {
      generalProcessingInformation: { productType: 'SLC' },
      sarProcessingInformation: {
        incidenceAngleNearRange: 30,
        incidenceAngleFarRange: 34,
        totalProcessedRangeBandwidth: 3e7,
      },
    },
    imageAttributes: {
      rasterAttributes: {
        ...{ dataType: 'Complex', bitsPerSample: 16, numberOfSamplesPerLine: WIDTH, numberOfLines: HEIGHT },
        ...{ sampledPixelSpacing: 4.7, sampledLineSpacing: 5.1, pixelTimeOrdering: 'Decreasing' },
      },
      geographicInformation: {
        geolocationGrid: {
          imageTiePoint: CORNERS.map(({ x, y, lon, lat }) => ({
            imageCoordinate: { line: y, pixel: x },
            geodeticCoordinate: { latitude: lat, longitude: lon },
          })),
        },
      },
      fullResolutionImageData: ['HV', 'HH'].map((pole) => ({ '@pole': pole, '#text': `imagery_${pole}.tif` })),
    },
  };
  return {
    'product.xml': xmlOf({ product }),
    'imagery_HH.tif': tiff([ramp(Int16Array), ramp(Int16Array, -100)]),
    'imagery_HV.tif': tiff([ramp(Int16Array, 2000), ramp(Int16Array, -100)]),
    'BrowseImage.tif': tiff([ramp(Uint8Array)]),
  };
}

export function cosar() {
  const rowBytes = 4 * (WIDTH + 2);
  const header = Uint32Array.of(rowBytes * (HEIGHT + 4), 1, WIDTH, HEIGHT, 1, rowBytes, HEIGHT + 4, 0x43534152, 1);
  const rows = Array.from({ length: HEIGHT }, (_, y) => [
    bytesIn(Uint32Array.of(1, WIDTH), true),
    bytesIn(
      Int16Array.from({ length: 2 * WIDTH }, (_, i) => y * WIDTH + (i >> 1) - 100 * (i % 2)),
      true,
    ),
  ]);
  return Buffer.concat([Buffer.concat([bytesIn(header, true)], 4 * rowBytes), ...rows.flat()]);
}

export function terrasar(variant, bearingDeg) {
  const filename = `IMAGE_HH_SRA_spot_001.${variant === 'SSC' ? 'cos' : 'tif'}`;
  const stateVec = [-14, -4, 6].map((seconds) => stateOf(bearingDeg, seconds));
  const level1Product = {
    productComponents: { imageData: { polLayer: 'HH', file: { location: { path: 'IMAGEDATA', filename } } } },
    productInfo: {
      productVariantInfo: { productVariant: variant },
      imageDataInfo: {
        imageDataType: variant === 'SSC' ? 'COMPLEX' : 'DETECTED',
        imageRaster: {
          numberOfRows: HEIGHT,
          numberOfColumns: WIDTH,
          rowSpacing: variant === 'SSC' ? 1 / 299_792_458 : 10,
          columnSpacing: 10,
        },
      },
      sceneInfo: {
        start: { timeUTC: TIME },
        sceneCenterCoord: { incidenceAngle: 41 },
        sceneCornerCoord: CORNERS.map(({ x, y, lon, lat }) => ({ refRow: y + 1, refColumn: x + 1, lat, lon })),
      },
    },
    productSpecific: { complexImageInfo: { projectedSpacingAzimuth: 0.9 } },
    instrument: { radarParameters: { centerFrequency: 9.65e9 } },
    processing: { processingParameter: { rangeLookBandwidth: 3e8 } },
    platform: {
      orbit: {
        stateVec: stateVec.map(({ position, velocity }) => ({
          ...named('posX posY posZ', position),
          ...named('velX velY velZ', velocity),
        })),
      },
    },
  };
  return {
    [`TSX1_SAR__${variant}______HS_S_SRA_20260304T050607_20260304T050608.xml`]: xmlOf({ level1Product }),
    [`IMAGEDATA/${filename}`]: variant === 'SSC' ? cosar() : tiff([ramp()], variant === 'MGD' ? {} : mapGrid()),
    'PREVIEW/BROWSE.tif': tiff([ramp(Uint8Array)]),
  };
}

export const enviHeader = (fields) =>
  `ENVI\n${Object.entries({
    samples: WIDTH,
    lines: HEIGHT,
    bands: 1,
    'data type': 4,
    interleave: 'bsq',
    'byte order': 1,
    ...fields,
  })
    .map(([name, value]) => `${name} = ${value}\n`)
    .join('')}`;

export const UTM_WKT =
  'PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],' +
  'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],' +
  'PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],' +
  'PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]';

/** The map's coordinates of the first pixel's corner. */
export const ORIGIN = [CENTRE.eastingM - 9.996 * (WIDTH / 2), CENTRE.northingM + 9.996 * (HEIGHT / 2)];

/** Each band is its name, its unit and perhaps further fields. */
export function dimapXml(bands, { radar = {}, ...more } = {}) {
  const attributes = (fields) => Object.entries(fields).map(([name, value]) => ({ '@name': name, '#text': value }));
  const { position, velocity } = stateOf(80, 3);
  const state = { ...named('x_pos y_pos z_pos', position), ...named('x_vel y_vel z_vel', velocity) };
  const abstracted = {
    '@name': 'Abstracted_Metadata',
    MDATTR: attributes({
      ...{
        first_line_time: '04-MAR-2026 05:06:07.250000',
        incidence_near: 31,
        incidence_far: 45,
        radar_frequency: 5405,
      },
      ...{
        range_bandwidth: 99999,
        range_spacing: 2.3,
        azimuth_spacing: 14,
        srgr_flag: 0,
        map_projection: ' ',
        ...radar,
      },
    }),
    MDElem: { '@name': 'Orbit_State_Vectors', MDElem: { '@name': 'orbit_vector1', MDATTR: attributes(state) } },
  };
  const infos = bands.map(([name, unit, fields], index) => ({
    BAND_INDEX: index,
    BAND_NAME: name,
    PHYSICAL_UNIT: unit,
    ...fields,
  }));
  return xmlOf({
    Dimap_Document: {
      Image_Interpretation: { Spectral_Band_Info: infos },
      Dataset_Sources: { MDElem: { '@name': 'metadata', MDElem: abstracted } },
      ...more,
    },
  });
}

export function dimap({ isOnMap }) {
  const bands = [
    ['i_VV', 'real'],
    ['q_VV', 'imaginary'],
    ['Intensity_VV', 'intensity', { VIRTUAL_BAND: true }],
    ['Sigma0_VH', 'intensity'],
  ];
  const grids = ['latitude', 'longitude'];
  const placing = isOnMap
    ? {
        Coordinate_Reference_System: { WKT: UTM_WKT.replaceAll('],', '],\n    ') },
        Geoposition: { IMAGE_TO_MODEL_TRANSFORM: [9.996, 0, 0, -9.996, ...ORIGIN].join() },
      }
    : {
        Tie_Point_Grids: {
          Tie_Point_Grid_Info: grids.map((name, index) => ({
            ...{ TIE_POINT_GRID_INDEX: index, TIE_POINT_GRID_NAME: name },
            ...{ OFFSET_X: 0.5, OFFSET_Y: 0.5, STEP_X: WIDTH - 1, STEP_Y: HEIGHT - 1 },
          })),
        },
      };
  const Data_Access = {
    Data_File: [0, 1, 3].map((index) => ({
      BAND_INDEX: index,
      DATA_FILE_PATH: { '@href': `scene.data/${bands[index][0]}.hdr` },
    })),
    Tie_Point_Grid_File: grids.map((name, index) => ({
      TIE_POINT_GRID_INDEX: index,
      TIE_POINT_GRID_FILE_PATH: { '@href': `scene.data/tie_point_grids/${name}.hdr` },
    })),
  };
  const envi = (name, values, fields = {}) => ({
    [`scene.data/${name}.hdr`]: enviHeader(fields),
    [`scene.data/${name}.img`]: bytesIn(values, true),
  });
  return {
    'scene.dim': dimapXml(bands, { ...placing, Data_Access }),
    ...envi('i_VV', ramp(Float32Array)),
    ...envi('q_VV', ramp(Float32Array, -100)),
    ...envi('Sigma0_VH', ramp(Float32Array, 2000)),
    ...envi(
      'tie_point_grids/latitude',
      Float32Array.from(CORNERS, ({ lat }) => lat),
      { samples: 2, lines: 2 },
    ),
    ...envi(
      'tie_point_grids/longitude',
      Float32Array.from(CORNERS, ({ lon }) => lon),
      { samples: 2, lines: 2 },
    ),
  };
}

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** Returns the folder. */
export function written(files, folder = scratchFolder()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function zipOf(files, { deflated = true } = {}) {
  const [shorts, longs] = [Uint16Array, Uint32Array].map(
    (Type) =>
      (...values) =>
        bytesIn(Type.from(values)),
  );
  const [members, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const data = deflated ? deflateRawSync(bytes) : bytes;
    const fields = Buffer.concat([
      shorts(20, 0x800, deflated ? 8 : 0, 0, 33),
      longs(crc32(bytes), data.length, bytes.length),
      shorts(name.length, 0),
    ]);
    directory.push(Buffer.concat([longs(0x02014b50), shorts(20), fields, shorts(0, 0, 0), longs(0, offset), name]));
    members.push(Buffer.concat([longs(0x04034b50), fields, name, data]));
    offset += members.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  return Buffer.concat([
    ...members,
    listing,
    longs(0x06054b50),
    shorts(0, 0, members.length, members.length),
    longs(listing.length, offset),
    shorts(0),
  ]);
}

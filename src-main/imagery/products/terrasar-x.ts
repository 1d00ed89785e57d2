// TerraSAR-X, TanDEM-X and PAZ at level 1b: a header, and for each polarisation a COSAR file (SSC) or a GeoTIFF.
import { dirname, join } from 'node:path';
import { nearestAxis } from '../../../src-preload/shared/geometry.ts';
import { openStoredImage } from '../formats/formats.ts';
import { onTiePoints } from '../formats/georeference.ts';
import { described, type Description, type StoredImage } from '../formats/stored-image.ts';
import type { Element } from '../formats/xml.ts';
import { LIGHT_SPEED_M_PER_S } from '../geolocation/earth.ts';
import { rangeFromOrbit } from '../geolocation/look.ts';
import type { TiePoint } from '../geolocation/tie-points.ts';
import { vendorScale } from './bands.ts';
import { type Files, isIn, namedIn } from './files.ts';
import type { Describe, LayersOf } from './product.ts';
import { xmlAt } from './xml-file.ts';

const headerAt = (files: Files, path: string): Promise<Element> => xmlAt(files, path, 'level1Product');

/** Rows and columns are counted from 1. */
const tiePointsOf = (points: Element[], column: string, row: string): TiePoint[] =>
  points.map((each) => ({
    x: each.number(column) - 0.5,
    y: each.number(row) - 0.5,
    lon: each.number('lon'),
    lat: each.number('lat'),
  }));

/** By the geolocation grid, or else by the corners and the centre. */
async function georeferenceOf(image: StoredImage, scene: Element, folder: string, files: Files): Promise<Description> {
  const path = join(folder, 'ANNOTATION', 'GEOREF.xml');
  const grid = isIn(files, path) ? (await xmlAt(files, path, 'geoReference')).all('geolocationGrid/gridPoint') : [];
  const byGrid = await onTiePoints(image, tiePointsOf(grid, 'col', 'row'));
  if (byGrid.locate ?? image.locate) return byGrid;
  return onTiePoints(
    image,
    tiePointsOf([...scene.all('sceneCornerCoord'), ...scene.all('sceneCenterCoord')], 'refColumn', 'refRow'),
  );
}

async function withHeader(stored: StoredImage, product: Element, folder: string, files: Files): Promise<StoredImage> {
  const [information, complex] = [product.first('productInfo'), product.first('productSpecific/complexImageInfo')];
  const [scene, raster] = [information.first('sceneInfo'), information.first('imageDataInfo/imageRaster')];
  const variant = information.text('productVariantInfo/productVariant');
  const isGeocoded = variant === 'GEC' || variant === 'EEC';
  const image = isGeocoded ? stored : described(stored, await georeferenceOf(stored, scene, folder, files));
  const orbit = product.all('platform/orbit/stateVec').map((state) => ({
    position: state.vectorOf('posX', 'posY', 'posZ'),
    velocity: state.vectorOf('velX', 'velY', 'velZ'),
  }));
  const rangeDirection = rangeFromOrbit(image, orbit);
  // `rowSpacing` is the spacing along a row, which in an SSC is a time.
  const spacingM =
    image.bands[0].channels.length === 2
      ? {
          x:
            complex.number('projectedSpacingRange/slantRange') ||
            (raster.number('rowSpacing') * LIGHT_SPEED_M_PER_S) / 2,
          y: complex.number('projectedSpacingAzimuth'),
        }
      : { x: raster.number('rowSpacing'), y: raster.number('columnSpacing') };
  return described(image, {
    geometry: isGeocoded ? {} : { spacingM, plane: image.geometry?.plane ?? 'ground' },
    derived: {
      depressionDeg: 90 - scene.number('sceneCenterCoord/incidenceAngle'),
      rangeDirection: isGeocoded || rangeDirection === undefined ? rangeDirection : nearestAxis(rangeDirection),
      scale: vendorScale(image),
    },
    radar: {
      centreFrequencyHz: product.number('instrument/radarParameters/centerFrequency'),
      bandwidthHz: product.number('processing/processingParameter/rangeLookBandwidth'),
    },
    time: scene.text('start/timeUTC'),
    metadata: {
      Product: `TerraSAR-X ${variant ?? ''}`.trim(),
      Sensor: information.text('missionInfo/mission'),
      Mode: information.text('acquisitionInfo/imagingMode'),
      Pass: information.text('missionInfo/orbitDirection')?.toLowerCase(),
      'Look side': information.text('acquisitionInfo/lookDirection')?.toLowerCase(),
    },
  });
}

export const describe: Describe = async (image, [header], files) =>
  withHeader(image, await headerAt(files, header), dirname(header), files);

export const layersOf: LayersOf = async (header, files) => {
  const product = await headerAt(files, header);
  return product.all('productComponents/imageData').flatMap((data) => {
    const location = data.first('file/location');
    const path = namedIn(dirname(header), `${location.text('path') ?? ''}/${location.text('filename') ?? ''}`);
    const open = async (): Promise<StoredImage> =>
      withHeader(
        { ...(await openStoredImage(await files.open(path))), format: 'tsx' },
        product,
        dirname(header),
        files,
      );
    return isIn(files, path) ? { name: data.text('polLayer') ?? '1', open } : [];
  });
};

// RADARSAT-2: product.xml, and a TIFF for each polarisation, in which an SLC has two bands.
import { dirname } from 'node:path';
import { UserError } from '../../errors.ts';
import { openStoredImage } from '../formats/formats.ts';
import { onTiePoints } from '../formats/georeference.ts';
import { described, type StoredImage, withIq } from '../formats/stored-image.ts';
import type { Element } from '../formats/xml.ts';
import { rangeFromOrbit } from '../geolocation/look.ts';
import { vendorScale } from './bands.ts';
import { type Files, isIn, namedIn } from './files.ts';
import type { Describe, LayersOf } from './product.ts';
import { xmlAt } from './xml-file.ts';

const headerAt = (files: Files, path: string): Promise<Element> => xmlAt(files, path, 'product');

async function withHeader(stored: StoredImage, product: Element): Promise<StoredImage> {
  const [source, raster] = [product.first('sourceAttributes'), product.first('imageAttributes/rasterAttributes')];
  const processing = product.first('imageGenerationParameters/sarProcessingInformation');
  const type = product.text('imageGenerationParameters/generalProcessingInformation/productType');
  const isComplex = raster.text('dataType') === 'Complex';
  const needsPairing = isComplex && stored.bands[0].channels.length === 1;
  if (needsPairing && stored.bands.length !== 2) throw new UserError('its complex samples are not stored as two bands');
  const points = product.all('imageAttributes/geographicInformation/geolocationGrid/imageTiePoint').map((point) => ({
    x: point.number('imageCoordinate/pixel') + 0.5,
    y: point.number('imageCoordinate/line') + 0.5,
    lon: point.number('geodeticCoordinate/longitude'),
    lat: point.number('geodeticCoordinate/latitude'),
  }));
  const image = described(
    needsPairing ? withIq(stored) : stored,
    stored.isOnMap ? {} : await onTiePoints(stored, points),
  );
  const orbit = source.all('orbitAndAttitude/orbitInformation/stateVector').map((state) => ({
    position: state.vectorOf('xPosition', 'yPosition', 'zPosition'),
    velocity: state.vectorOf('xVelocity', 'yVelocity', 'zVelocity'),
  }));
  return described(image, {
    geometry:
      image.isOnMap || type === 'SSG' || type === 'SPG'
        ? {}
        : {
            plane: isComplex ? 'slant' : 'ground',
            // Products are flipped so that north is roughly up and east to the right.
            rangeDirection: raster.text('pixelTimeOrdering') === 'Decreasing' ? 'left' : 'right',
            spacingM: { x: raster.number('sampledPixelSpacing'), y: raster.number('sampledLineSpacing') },
          },
    derived: {
      depressionDeg:
        90 - (processing.number('incidenceAngleNearRange') + processing.number('incidenceAngleFarRange')) / 2,
      rangeDirection: rangeFromOrbit(image, orbit),
      scale: vendorScale(image),
    },
    radar: {
      centreFrequencyHz: source.number('radarParameters/radarCenterFrequency'),
      bandwidthHz: processing.number('rangeLookBandwidth') || processing.number('totalProcessedRangeBandwidth'),
    },
    time: source.text('rawDataStartTime'),
    metadata: {
      Product: `RADARSAT-2 ${type ?? ''}`.trim(),
      Mode: source.text('beamModeMnemonic'),
      Pass: source.text('orbitAndAttitude/orbitInformation/passDirection')?.toLowerCase(),
      'Look side': source.text('radarParameters/antennaPointing')?.toLowerCase(),
    },
  });
}

export const describe: Describe = async (image, [header], files) => withHeader(image, await headerAt(files, header));

export const layersOf: LayersOf = async (header, files) => {
  const product = await headerAt(files, header);
  return product.all('imageAttributes/fullResolutionImageData').flatMap((data) => {
    const path = namedIn(dirname(header), data.text());
    const open = async (): Promise<StoredImage> =>
      withHeader({ ...(await openStoredImage(await files.open(path))), format: 'rs2' }, product);
    return isIn(files, path) ? { name: data.attribute('pole') ?? '1', open } : [];
  });
};

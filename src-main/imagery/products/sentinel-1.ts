// Sentinel-1's level 1: a TIFF and an annotation for each polarisation and swath. Range runs along the rows of all.
import { basename, dirname, join, parse } from 'node:path';
import { groups } from 'd3-array';
import { openStoredImage } from '../formats/formats.ts';
import { onTiePoints } from '../formats/georeference.ts';
import { described, type StoredImage } from '../formats/stored-image.ts';
import type { Element } from '../formats/xml.ts';
import { rangeFromOrbit } from '../geolocation/look.ts';
import { vendorScale, withBandName } from './bands.ts';
import type { Files } from './files.ts';
import type { Describe, Layer, LayersOf } from './product.ts';
import { gridPointsOf, mergedBursts, type Swath } from './sentinel-1-bursts.ts';
import { xmlAt } from './xml-file.ts';

const annotationAt = (files: Files, path: string): Promise<Element> => xmlAt(files, path, 'product');

async function annotated(image: StoredImage, annotation: Element): Promise<StoredImage> {
  const [header, product] = [annotation.first('adsHeader'), annotation.first('generalAnnotation/productInformation')];
  const information = annotation.first('imageAnnotation/imageInformation');
  const range = annotation.first(
    'imageAnnotation/processingInformation/swathProcParamsList/swathProcParams/rangeProcessing',
  );
  const isSlant = /slant/i.test(product.text('projection') ?? '') || image.bands[0].channels.length === 2;
  const points = gridPointsOf(annotation, (point) => ({ x: point.number('pixel'), y: point.number('line') }));
  const placed = image.locate ? image : described(image, await onTiePoints(image, points));
  const orbit = annotation.all('generalAnnotation/orbitList/orbit').map((state) => ({
    position: state.first('position').vectorOf('x', 'y', 'z'),
    velocity: state.first('velocity').vectorOf('x', 'y', 'z'),
  }));
  return described(withBandName(placed, header.text('polarisation')), {
    geometry: image.isOnMap
      ? {}
      : {
          plane: isSlant ? 'slant' : 'ground',
          rangeDirection: 'right',
          spacingM: { x: information.number('rangePixelSpacing'), y: information.number('azimuthPixelSpacing') },
        },
    derived: {
      depressionDeg: 90 - information.number('incidenceAngleMidSwath'),
      rangeDirection: rangeFromOrbit(placed, orbit),
      scale: vendorScale(image),
    },
    radar: {
      centreFrequencyHz: product.number('radarFrequency'),
      bandwidthHz: range.number('lookBandwidth') || range.number('processingBandwidth'),
    },
    time: header.text('startTime') ?? information.text('productFirstLineUtcTime'),
    metadata: {
      Product: `Sentinel-1 ${isSlant ? 'SLC' : 'GRD'}`,
      Sensor: header.text('missionId'),
      Mode: header.text('mode'),
      Pass: product.text('pass')?.toLowerCase(),
    },
  });
}

export const describe: Describe = async (image, [sidecar], files) =>
  annotated(image, await annotationAt(files, sidecar));

/** A file is named mission-swath-type-polarisation-…-number. */
const wordsOf = (path: string): string[] => parse(path).name.toUpperCase().split('-');

export const layersOf: LayersOf = (manifest, files, images) => {
  const openSwath = async (path: string): Promise<Swath> => {
    const annotation = await annotationAt(files, join(dirname(manifest), 'annotation', `${parse(path).name}.xml`));
    const image = await annotated(await openStoredImage(await files.open(path)), annotation);
    return { annotation, image: { ...image, format: 'safe' } };
  };
  const layerOf = (name: string, paths: string[]): Layer => ({
    name,
    async open() {
      const swaths: Swath[] = [];
      for (const path of paths) swaths.push(await openSwath(path));
      return mergedBursts(swaths);
    },
  });
  const polarisations = groups(images, (path) => wordsOf(path).at(3) ?? basename(path));
  // Wave mode's vignettes lie 100 km apart.
  return polarisations.flatMap(([polarisation, paths]) =>
    wordsOf(paths[0]).at(1)?.startsWith('WV')
      ? paths.map((path) => layerOf(`${polarisation} ${wordsOf(path).at(-1)}`, [path]))
      : layerOf(polarisation, paths),
  );
};

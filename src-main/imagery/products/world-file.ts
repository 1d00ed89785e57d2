// A world file places a picture on a map. The map's system is in a .prj file, in GDAL's .aux.xml, or in a TIFF's own keys.
import { type Affine, isIdentity, onMapGrid } from '../formats/georeference.ts';
import { described } from '../formats/stored-image.ts';
import { Element } from '../formats/xml.ts';
import { type Files, parsed, textOf } from './files.ts';
import type { Describe } from './product.ts';

/** No radar has pixels this small in metres, so they are degrees. */
const MAX_DEGREES_A_PIXEL = 0.01;

/** Six numbers that place the centre of the first pixel. Some systems write a decimal comma. */
function worldAffineOf(text: string): Affine {
  const numbers = text
    .trim()
    .split(/\s+/)
    .map((word) => Number(word.replace(',', '.')));
  if (numbers.length < 6 || !numbers.slice(0, 6).every(Number.isFinite)) throw new Error('it must hold six numbers');
  const [a, d, b, e, c, f] = numbers;
  return [a, b, c - (a + b) / 2, d, e, f - (d + e) / 2];
}

async function auxiliaryOf(files: Files, path?: string): Promise<{ wkt?: string; affine?: Affine }> {
  if (!path) return {};
  const dataset = (await parsed(files, path, (text) => Element.parse(text))).first('PAMDataset');
  const [c, a, b, f, d, e = NaN] = dataset.text('GeoTransform')?.split(',').map(Number) ?? [];
  return { wkt: dataset.text('SRS'), affine: Number.isNaN(e) ? undefined : [a, b, c, d, e, f] };
}

export const describe: Describe = async (image, sidecars, files) => {
  if (image.locate) return image;
  const [world, projection, auxiliary] = [/(w|\.wld)$/i, /\.prj$/i, /\.xml$/].map((kind) =>
    sidecars.find((path) => kind.test(path)),
  );
  const gdal = await auxiliaryOf(files, auxiliary);
  const affine = gdal.affine ?? (world ? await parsed(files, world, worldAffineOf) : undefined);
  if (!affine || isIdentity(affine)) return image;

  const { coordinateSystemIn, coordinateSystemOf } = await import('../geolocation/coordinate-system.ts');
  const [a, b, c, d, e, f] = affine;
  const spacing = { x: Math.hypot(a, d), y: Math.hypot(b, e) };
  const wkt = gdal.wkt?.length ? gdal.wkt : projection && (await textOf(files, projection));
  const isInDegrees = Math.max(spacing.x, spacing.y) < MAX_DEGREES_A_PIXEL && Math.abs(c) <= 360 && Math.abs(f) <= 90;
  const keys = image.geoKeys ?? (isInDegrees ? { GeographicTypeGeoKey: 4326 } : undefined);
  if (!wkt && !keys) {
    const metadata = { 'Coordinate system': 'not named, and taken to be in metres' };
    return described(image, { derived: { spacingM: spacing, plane: 'ground' }, metadata });
  }
  const system = await (wkt ? coordinateSystemIn(wkt) : coordinateSystemOf(keys ?? {}));
  return system ? described(image, onMapGrid(image, system, affine)) : image;
};

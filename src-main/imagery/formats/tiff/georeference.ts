import { groundSpacingM } from '../../geolocation/earth.ts';
import type { LonLat } from '../../raster.ts';
import type { Description } from '../stored-image.ts';
import { type Directory, numbersIn } from './directories.ts';
import type { Level } from './level.ts';

const PIXEL_IS_POINT = 2;

/** Each tie point is a pixel's i, j, k and then the map's x, y, z. */
const TIE_POINT_LENGTH = 6;

/** Map x = a i + b j + c, and map y = d i + e j + f. */
type Affine = [a: number, b: number, c: number, d: number, e: number, f: number];

function affineOf(directory: Directory): Affine | undefined {
  const matrix = numbersIn(directory, 'ModelTransformation');
  if (matrix.length === 16) return [matrix[0], matrix[1], matrix[3], matrix[4], matrix[5], matrix[7]];
  const [scaleX, scaleY] = Array.from(numbersIn(directory, 'ModelPixelScale'));
  const [i, j, , x, y] = Array.from(numbersIn(directory, 'ModelTiepoint'));
  return scaleX && scaleY && y !== undefined ? [scaleX, 0, x - i * scaleX, 0, -scaleY, y + j * scaleY] : undefined;
}

/** Writers that know no position leave a transform that maps pixels onto themselves. */
const isIdentity = ([a, b, c, d, e, f]: Affine): boolean =>
  a === 1 && Math.abs(e) === 1 && b === 0 && d === 0 && Math.abs(c) < 1 && Math.abs(f) < 1;

/** Positions and spacing, from a transform or from tie points. Where they make no sense, there are none. */
export async function georeferenceOf(directory: Directory, { width, height, complex }: Level): Promise<Description> {
  const keys = directory.parseGeoKeyDirectory();
  if (!keys) return {};
  const ties = numbersIn(directory, 'ModelTiepoint');
  const tieCount = Math.floor(ties.length / TIE_POINT_LENGTH);
  const affine = tieCount < 3 ? affineOf(directory) : undefined;
  if (tieCount < 3 && (!affine || isIdentity(affine))) return {};
  const { coordinateSystemOf } = await import('../../geolocation/coordinate-system.ts');
  const system = await coordinateSystemOf(keys);
  if (!system) return {};
  const shift = keys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0.5 : 0;

  let locate: Description['locate'];
  if (affine) {
    const [a, b, c, d, e, f] = affine;
    locate = (x, y): LonLat =>
      system.toLonLat(a * (x - shift) + b * (y - shift) + c, d * (x - shift) + e * (y - shift) + f);
  } else {
    const { interpolateTiePoints } = await import('../../geolocation/tie-points.ts');
    const points = Array.from({ length: tieCount }, (_, index) => index * TIE_POINT_LENGTH).map((at) => ({
      x: ties[at] + shift,
      y: ties[at + 1] + shift,
      ...system.toLonLat(ties[at + 3], ties[at + 4]),
    }));
    locate = interpolateTiePoints(points);
  }
  const spacingM = locate && groundSpacingM(locate, width / 2, height / 2);
  if (!spacingM) return {};
  // Complex pixels with tie points lie in the slant plane, whose spacing the ground does not tell.
  const geometry = complex && !affine ? {} : ({ spacingM, plane: 'ground' } as const);
  return {
    locate,
    geometry,
    metadata: { 'Coordinate system': system.name, 'Tie points': affine ? undefined : tieCount },
  };
}

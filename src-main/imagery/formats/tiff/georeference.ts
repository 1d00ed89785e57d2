import { type Affine, isIdentity, onMapGrid, onTiePoints } from '../georeference.ts';
import type { Description } from '../stored-image.ts';
import { type Directory, numbersIn } from './directories.ts';
import type { Level } from './level.ts';

const RPC_TAG = 50844;
const PIXEL_IS_POINT = 2;

/** Each tie point is a pixel's i, j, k and then the map's x, y, z. */
const TIE_POINT_LENGTH = 6;

function affineOf(directory: Directory): Affine | undefined {
  const matrix = numbersIn(directory, 'ModelTransformation');
  if (matrix.length === 16) return [matrix[0], matrix[1], matrix[3], matrix[4], matrix[5], matrix[7]];
  const [scaleX, scaleY] = Array.from(numbersIn(directory, 'ModelPixelScale'));
  const [i, j, , x, y] = Array.from(numbersIn(directory, 'ModelTiepoint'));
  return scaleX && scaleY && y !== undefined ? [scaleX, 0, x - i * scaleX, 0, -scaleY, y + j * scaleY] : undefined;
}

async function fromGeoKeys(directory: Directory, level: Level): Promise<Description> {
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
  if (affine) return onMapGrid(level, system, affine, shift);
  const points = Array.from({ length: tieCount }, (_, index) => index * TIE_POINT_LENGTH).map((at) => ({
    x: ties[at] + shift,
    y: ties[at + 1] + shift,
    ...system.toLonLat(ties[at + 3], ties[at + 4]),
  }));
  return onTiePoints(level, points, { 'Coordinate system': system.name, 'Tie points': tieCount });
}

/** Positions and spacing, from a transform, tie points or rational polynomials. Where they make no sense, there are none. */
export async function georeferenceOf(directory: Directory, level: Level): Promise<Description> {
  const georeference = await fromGeoKeys(directory, level);
  const coefficients = Array.from(numbersIn(directory, RPC_TAG));
  if (georeference.locate || coefficients.length === 0) return georeference;
  const { rpcTiePoints } = await import('../../geolocation/rpc.ts');
  return onTiePoints(level, rpcTiePoints(coefficients), { Positions: 'rational polynomials' });
}

import type { AXES } from '../../src-preload/shared/constants.ts';
import { angleOf, radians } from '../../src-preload/shared/geometry.ts';
import { ASSUMED_GEOMETRY, type Geometry } from '../../src-preload/shared/terms.ts';
import type { Size } from '../imagery/pixels.ts';

export type Point = [x: number, y: number];

const turnDegOf = ({ rangeDirection }: Geometry, towards: (typeof AXES)[number]): number =>
  angleOf(rangeDirection ?? ASSUMED_GEOMETRY.rangeDirection) - angleOf(towards);

export const isOblique = ({ rangeDirection = 0 }: Geometry): boolean => angleOf(rangeDirection) % 90 !== 0;

/** The spacing once range runs along the columns. An oblique image is resampled to square pixels of its finer side. */
export function turnedSpacingM(geometry: Geometry): Geometry['spacingM'] {
  if (!geometry.spacingM) return undefined;
  const { x, y } = geometry.spacingM;
  if (isOblique(geometry)) return { x: Math.min(x, y), y: Math.min(x, y) };
  return turnDegOf(geometry, 'up') % 180 === 0 ? { x, y } : { x: y, y: x };
}

/** A grid about an image's middle, turned so that range grows up or down it. It never mirrors, so angles keep their sense. */
export class Orientation implements Size {
  readonly width: number;
  readonly height: number;
  /** The steps in the image of one column and of one row of the grid. */
  readonly across: Point;
  readonly down: Point;
  readonly image: Size;

  /** An oblique grid is square: as wide as the image, or else the largest that lies `inside` it. */
  constructor(image: Size & { geometry: Geometry }, towards: 'up' | 'down', { inside = false } = {}) {
    const { width, height, geometry } = image;
    this.image = { width, height };
    const turn = radians(turnDegOf(geometry, towards));
    if (!isOblique(geometry)) {
      const [cos, sin] = [Math.round(Math.cos(turn)), Math.round(Math.sin(turn))];
      [this.width, this.height] = sin === 0 ? [width, height] : [height, width];
      this.across = [cos, sin];
      this.down = [-sin, cos];
      return;
    }
    // Range and cross-range are square to each other in metres, which they are not in oblong pixels.
    const { x, y } = geometry.spacingM ?? { x: 1, y: 1 };
    const [columns, rows] = [Math.min(x, y) / x, Math.min(x, y) / y];
    const trueTurn = Math.atan2(Math.sin(turn) / columns, Math.cos(turn) / rows);
    const [cos, sin] = [Math.cos(trueTurn), Math.sin(trueTurn)];
    this.across = [cos * columns, sin * rows];
    this.down = [-sin * columns, cos * rows];
    const sides = [width / columns, height / rows];
    const side = inside ? Math.min(...sides) / (Math.abs(cos) + Math.abs(sin)) : Math.max(...sides);
    // An even side has the same middle as the windows that are cut from it.
    this.width = this.height = 2 * Math.floor(Math.min(side / 2, Math.max(width, height)));
  }

  /** Where a place in the grid lies in the image. On both, (0, 0) is the first pixel's centre. */
  inImage(x: number, y: number): Point {
    const [right, below] = [x - (this.width - 1) / 2, y - (this.height - 1) / 2];
    return [
      (this.image.width - 1) / 2 + right * this.across[0] + below * this.down[0],
      (this.image.height - 1) / 2 + right * this.across[1] + below * this.down[1],
    ];
  }

  /** The inverse of `inImage`. */
  inGrid(x: number, y: number): Point {
    const [right, below] = [x - (this.image.width - 1) / 2, y - (this.image.height - 1) / 2];
    const { across, down } = this;
    const area = across[0] * down[1] - across[1] * down[0];
    return [
      (this.width - 1) / 2 + (right * down[1] - below * down[0]) / area,
      (this.height - 1) / 2 + (below * across[0] - right * across[1]) / area,
    ];
  }
}

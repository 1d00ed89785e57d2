// A scene's pixels on flat ground, in metres east and north, whatever its own grid and look direction.
import type { Point } from './terms.ts';

interface Size {
  width: number;
  height: number;
}

/** `points` is a square grid from corner to corner of the scene, row by row. */
export interface GridPoints extends Size {
  points: Point[];
}

const TOLERANCE_PX = 1e-3;
const MAX_STEPS = 12;

/** Bilinear within a square grid of vectors, and carried on straight beyond it. */
export function interpolated(grid: number[][], { width, height }: Size, [x, y]: Point): number[] {
  const side = Math.sqrt(grid.length);
  const across = (x / width) * (side - 1);
  const down = (y / height) * (side - 1);
  const column = Math.min(Math.max(Math.floor(across), 0), side - 2);
  const row = Math.min(Math.max(Math.floor(down), 0), side - 2);
  const u = across - column;
  const v = down - row;
  const first = row * side + column;
  const along = (at: number, axis: number): number => grid[at][axis] + u * (grid[at + 1][axis] - grid[at][axis]);
  return grid[0].map((_, axis) => (1 - v) * along(first, axis) + v * along(first + side, axis));
}

export const plus = (point: Point, [x, y]: Point, times = 1): Point => [point[0] + times * x, point[1] + times * y];

export const distance = (one: Point, other: Point): number =>
  Math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2);

export class GroundGrid implements GridPoints {
  readonly width: number;
  readonly height: number;
  readonly points: Point[];
  /** The side of a square as large as a pixel. */
  readonly pixelM: number;
  readonly #steps: [across: Point, down: Point];

  constructor({ width, height, points }: GridPoints) {
    [this.width, this.height, this.points] = [width, height, points];
    const [across, down] = (this.#steps = this.stepsAt(this.middle));
    this.pixelM = Math.sqrt(Math.abs(across[0] * down[1] - across[1] * down[0]));
  }

  get middle(): Point {
    return [this.width / 2, this.height / 2];
  }

  toGround(pixel: Point): Point {
    return interpolated(this.points, this, pixel) as Point;
  }

  /** What one column to the right, and one row down, are on the ground. */
  stepsAt([x, y]: Point): [across: Point, down: Point] {
    const here = this.toGround([x, y]);
    return [plus(this.toGround([x + 1, y]), here, -1), plus(this.toGround([x, y + 1]), here, -1)];
  }

  toPixel(ground: Point): Point {
    let pixel = this.middle;
    const [[a, b], [c, d]] = this.#steps;
    for (let step = 0; step < MAX_STEPS; step++) {
      const [east, north] = plus(ground, this.toGround(pixel), -1);
      const move: Point = [(d * east - c * north) / (a * d - b * c), (a * north - b * east) / (a * d - b * c)];
      pixel = plus(pixel, move);
      if (Math.hypot(...move) < TOLERANCE_PX) break;
    }
    return pixel;
  }

  holds([x, y]: Point): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  moved(by: Point): GroundGrid {
    return new GroundGrid({ ...this, points: this.points.map((point) => plus(point, by)) });
  }
}

// Test chips as they lie in a north-up product, or in another vendor's layout.
import { radians } from '../../../src-preload/shared/geometry.ts';
import type { Chip } from '../../imagery/chip.ts';
import { amplitudeOf } from '../../imagery/pixels.ts';

/** The chip on a grid that is turned by `turnDeg`, as a map projection leaves it, with no word of the angle. */
export function rotated(chip: Chip, turnDeg: number): Chip {
  const [cos, sin] = [Math.cos(radians(turnDeg)), Math.sin(radians(turnDeg))];
  const { width, height } = chip;
  const source = amplitudeOf(chip, chip.geometry.scale);
  // Bilinear, as most geocoding is: it blurs, and owes nothing to the kernel that turns the chip back.
  const values = new Float32Array(width * height).map((_, i) => {
    const [right, down] = [(i % width) - (width - 1) / 2, Math.floor(i / width) - (height - 1) / 2];
    const [x, y] = [(width - 1) / 2 + cos * right + sin * down, (height - 1) / 2 - sin * right + cos * down];
    if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return NaN;
    const at = Math.floor(y) * width + Math.floor(x);
    const upper = source[at] + (x % 1) * (source[at + 1] - source[at]);
    const lower = source[at + width] + (x % 1) * (source[at + width + 1] - source[at + width]);
    return upper + (y % 1) * (lower - upper);
  });
  return { width, height, values, geometry: { ...chip.geometry, scale: 'amplitude', rangeDirection: undefined } };
}

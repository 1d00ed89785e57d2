// A chip as every method sees it: upright, which is with the radar at the bottom, whatever its own look direction.
import type { Chip } from '../imagery/chip.ts';
import { amplitudeOf, type Samples, type Size } from '../imagery/pixels.ts';
import type { Warp } from './frame.ts';
import { isOblique, Orientation } from './orientation.ts';
import { copyMapped, Lanczos, rescaledAndTransposed, type Image } from './resample.ts';

const lanczos = new Lanczos(3);

/** Each class may ask for another window of the same chip. */
const resampled = new WeakMap<Chip, Chip>();

/** The chip itself if range runs along an axis, so that no pixel of it changes. Otherwise its amplitude, made upright. */
export function onAxis(chip: Chip): Chip {
  if (!isOblique(chip.geometry)) return chip;
  if (!resampled.has(chip)) {
    const grid = new Orientation(chip, 'up');
    const amplitude = { ...chip, values: amplitudeOf(chip, chip.geometry.scale) };
    const values = lanczos.resample(amplitude, (x, y) => grid.inImage(x, y), grid);
    // The kernel rings beside a bright point.
    for (let i = 0; i < values.length; i++) if (values[i] < 0) values[i] = 0;
    resampled.set(chip, { width: grid.width, height: grid.height, values, geometry: {} });
  }
  return resampled.get(chip)!;
}

export const uprightSize = (chip: Chip): Size => new Orientation(chip, 'up');

/** Copies the upright middle of one part of a chip that is `onAxis`. What lies past its edges is left as it is. */
export function copyMiddle<Into extends Image<Uint16Array | Float32Array>>(
  chip: Chip,
  values: Samples,
  into: Into,
): Into {
  const grid = new Orientation(chip, 'up');
  const [left, top] = [(grid.width - into.width) >> 1, (grid.height - into.height) >> 1];
  copyMapped({ ...grid.image, values }, (x, y) => grid.inImage(left + x, top + y), into);
  return into;
}

/** The amplitude of the upright middle of a chip, with NaN past its edges. */
export function uprightAmplitude(given: Chip, { width, height }: Size): Image {
  const chip = onAxis(given);
  const middleOf = (part: Samples): Float32Array =>
    copyMiddle(chip, part, { width, height, values: new Float32Array(width * height).fill(NaN) }).values;
  const middle = {
    width,
    height,
    values: middleOf(chip.values),
    imaginary: chip.imaginary && middleOf(chip.imaginary),
  };
  return { width, height, values: amplitudeOf(middle, chip.geometry.scale) };
}

/** [side, side]: the upright middle of a chip at a class's spacing, by bilinear interpolation where that differs. */
export function warpedAmplitude(
  chip: Chip,
  { crossRange, range }: Pick<Warp, 'crossRange' | 'range'>,
  side: number,
): Float32Array {
  if (crossRange === 1 && range === 1) return uprightAmplitude(chip, { width: side, height: side }).values;
  const { width, height } = uprightSize(chip);
  const span = Math.min(Math.ceil(side * Math.max(crossRange, range)), Math.max(width, height));
  // An equal margin on each side keeps the centre in place.
  const wide = side + 2 * Math.ceil((span - side) / 2) + 2;
  return [crossRange, range].reduce(
    (image, step) => rescaledAndTransposed(image, { step, length: side, reach: 1 }),
    uprightAmplitude(chip, { width: wide, height: wide }),
  ).values;
}

import { ASSUMED_GEOMETRY, type RangeDirection } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../../imagery/chip.ts';
import { amplitudeOf } from '../../imagery/pixels.ts';
import type { Warp } from '../frame.ts';
import type { DictionarySettings } from './settings.ts';

type WindowSettings = Pick<DictionarySettings, 'window' | 'squareRoot'>;

/** A chip as one class sees it. */
export interface View {
  chip: Chip;
  warp: Pick<Warp, 'crossRange' | 'range'>;
}

/** The cosine and sine of the turn that leads from a window, which has the radar at the bottom, to its chip. */
const TURNS: Record<RangeDirection, [number, number]> = { up: [1, 0], right: [0, 1], down: [-1, 0], left: [0, -1] };

/** Below this, a unit-length window is flat but for rounding. */
const BLANK_CONTRAST = 1e-6;

/** The stored samples of the central square, turned so that range grows upwards. NaN lies past the chip's edges. */
function centralSquare(chip: Chip, samples: ArrayLike<number>, side: number): Float32Array {
  const { width, height } = chip;
  const [cos, sin] = TURNS[chip.geometry.rangeDirection ?? ASSUMED_GEOMETRY.rangeDirection];
  const [across, along] = sin === 0 ? [width, height] : [height, width];
  const left = Math.floor((across - side) / 2);
  const top = Math.floor((along - side) / 2);
  const origin = (cos < 0 || sin > 0 ? width - 1 : 0) + (cos < 0 || sin < 0 ? (height - 1) * width : 0);
  const columnStep = cos + sin * width;
  const rowStep = cos * width - sin;

  const square = new Float32Array(side * side).fill(NaN);
  const columnEnd = Math.min(left + side, across);
  for (let row = Math.max(top, 0); row < Math.min(top + side, along); row++) {
    for (let column = Math.max(left, 0); column < columnEnd; column++) {
      square[(row - top) * side + column - left] = samples[origin + row * rowStep + column * columnStep];
    }
  }
  return square;
}

function centralAmplitudes(chip: Chip, side: number): Float32Array {
  const values = centralSquare(chip, chip.values, side);
  const imaginary = chip.imaginary && centralSquare(chip, chip.imaginary, side);
  return amplitudeOf({ width: side, height: side, values, imaginary }, chip.geometry.scale);
}

/** The central square at the class's spacing and depression, by bilinear interpolation where they differ. */
export function warpedAmplitudes({ chip, warp }: View, side: number): Float32Array {
  if (warp.crossRange === 1 && warp.range === 1) return centralAmplitudes(chip, side);
  const span = Math.min(Math.ceil(side * Math.max(warp.crossRange, warp.range)), Math.max(chip.width, chip.height));
  // An equal margin on each side keeps the centre in place.
  const wide = side + 2 * Math.ceil((span - side) / 2) + 2;
  const source = centralAmplitudes(chip, wide);
  const placeOf = (index: number, step: number): number => (wide - 1) / 2 + (index - (side - 1) / 2) * step;
  return new Float32Array(side * side).map((_, i) => {
    const x = placeOf(i % side, warp.crossRange);
    const y = placeOf(Math.floor(i / side), warp.range);
    if (Math.min(x, y) < 0 || Math.max(x, y) >= wide - 1) return NaN;
    const at = Math.floor(y) * wide + Math.floor(x);
    const upper = source[at] + (x % 1) * (source[at + 1] - source[at]);
    const lower = source[at + wide] + (x % 1) * (source[at + wide + 1] - source[at + wide]);
    return upper + (y % 1) * (lower - upper);
  });
}

/** Writes a view's window at unit length, with its mean where there is no data. Returns its contrast. */
function writeWindow(view: View, { window: side, squareRoot }: WindowSettings, window: Float32Array): number {
  const amplitude = warpedAmplitudes(view, side);
  let count = 0;
  let sum = 0;
  let energy = 0;
  for (let i = 0; i < amplitude.length; i++) {
    if (!Number.isFinite(amplitude[i])) continue;
    const value = squareRoot ? Math.sqrt(Math.max(amplitude[i], 0)) : amplitude[i];
    amplitude[i] = value;
    count++;
    sum += value;
    energy += value * value;
  }
  const mean = sum / count;
  const flatEnergy = amplitude.length * mean * mean;
  const variation = energy - count * mean * mean;
  const contrast = variation / (flatEnergy + variation);
  if (!(contrast > BLANK_CONTRAST)) return 0;

  const gain = 1 / Math.sqrt(flatEnergy + variation);
  for (let i = 0; i < amplitude.length; i++) window[i] = gain * (Number.isFinite(amplitude[i]) ? amplitude[i] : mean);
  return contrast;
}

export interface Windows {
  /** [chips, pixels]. Each row has unit length, or is all zeros for a blank chip. */
  values: Float32Array;
  /** For each chip, the share of its window's energy that a flat image does not explain: 0 for a blank chip. */
  contrasts: number[];
}

export function windowsOf(views: View[], settings: WindowSettings): Windows {
  const pixels = settings.window ** 2;
  const values = new Float32Array(views.length * pixels);
  const contrasts = views.map((view, i) => writeWindow(view, settings, values.subarray(i * pixels, (i + 1) * pixels)));
  return { values, contrasts };
}

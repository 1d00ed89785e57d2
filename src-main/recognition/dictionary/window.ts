import type { Chip } from '../../imagery/chip.ts';
import type { Warp } from '../../preprocess/frame.ts';
import { warpedAmplitude } from '../../preprocess/upright.ts';
import type { DictionarySettings } from './settings.ts';

type WindowSettings = Pick<DictionarySettings, 'window' | 'squareRoot'>;

/** A chip as one class sees it. */
export interface View {
  chip: Chip;
  warp: Pick<Warp, 'crossRange' | 'range'>;
}

/** Below this, a unit-length window is flat but for rounding. */
const BLANK_CONTRAST = 1e-6;

/** Writes a view's window at unit length, with its mean where there is no data. Returns its contrast. */
function writeWindow(view: View, { window: side, squareRoot }: WindowSettings, window: Float32Array): number {
  const amplitude = warpedAmplitude(view.chip, view.warp, side);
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

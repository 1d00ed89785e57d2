import { quantile } from 'd3-array';
import { greyCurve } from '../../../src-preload/shared/display.ts';
import type { Remap, Scale, Stretch } from '../../../src-preload/shared/terms.ts';
import { amplitudeOf, type Pixels } from '../pixels.ts';

/** Quarter power saturates at its peak, but within these multiples of its mean, so that clutter is grey. */
const QUARTER_POWER_HEADROOM = { least: 1.5, most: 3 };

/** The log remap's span, centred on the mean power. */
const LOG_SPAN_DB = 50;

/** A few strong scatterers would otherwise leave the rest of a linear picture black. */
const LINEAR_WHITE_QUANTILE = 0.999;

function meanOf(amplitudes: Float32Array, bend: (amplitude: number) => number): number {
  let sum = 0;
  for (let i = 0; i < amplitudes.length; i++) sum += bend(amplitudes[i]);
  return sum / amplitudes.length;
}

/** Mangis's density: logarithmic, with `lowGrey` at 0.8 of the mean amplitude and white at `span` times that. */
function density(lowGrey: number, span: number): (amplitudes: Float32Array) => Stretch {
  return (amplitudes) => {
    const low = 0.8 * meanOf(amplitudes, (amplitude) => amplitude);
    return { black: low * span ** (-lowGrey / (255 - lowGrey)), white: low * span, exponent: 0 };
  };
}

const remaps: Record<Remap, (amplitudes: Float32Array) => Stretch> = {
  'quarter-power': (amplitudes) => {
    let [peak, sum] = [0, 0];
    for (let i = 0; i < amplitudes.length; i++) {
      if (amplitudes[i] > peak) peak = amplitudes[i];
      sum += Math.sqrt(amplitudes[i]);
    }
    const mean = sum / amplitudes.length;
    const { least, most } = QUARTER_POWER_HEADROOM;
    return { black: 0, white: Math.min(Math.max(Math.sqrt(peak), least * mean), most * mean) ** 2, exponent: 0.5 };
  },
  density: density(30, 40),
  brighter: density(60, 40),
  darker: density(0, 40),
  'high-contrast': density(30, 4),
  log: (amplitudes) => {
    const centre = Math.sqrt(meanOf(amplitudes, (amplitude) => amplitude ** 2));
    const reach = 10 ** (LOG_SPAN_DB / 40);
    return { black: centre / reach, white: centre * reach, exponent: 0 };
  },
  linear: (amplitudes) => ({ black: 0, white: quantile(amplitudes, LINEAR_WHITE_QUANTILE)!, exponent: 1 }),
};

/** The amplitudes that count towards a stretch. Zeros do not, since products pad their swaths with them. */
export function returnsOf(amplitudes: Float32Array): Float32Array {
  const returns = new Float32Array(amplitudes.length);
  let count = 0;
  for (let i = 0; i < amplitudes.length; i++) {
    if (amplitudes[i] > 0 && amplitudes[i] < Infinity) returns[count++] = amplitudes[i];
  }
  return count > 0 ? returns.subarray(0, count) : Float32Array.of(1);
}

/** A remap, fitted to what `returnsOf` gave. */
export function stretchOf(returns: Float32Array, remap: Remap): Stretch {
  return remaps[remap](returns);
}

/** One byte a pixel, with the remap fitted to these pixels alone. Nodata is black. */
export function greyOf(pixels: Pixels, scale?: Scale, remap: Remap = 'quarter-power'): Uint8Array {
  const amplitudes = amplitudeOf(pixels, scale);
  const curve = greyCurve(stretchOf(returnsOf(amplitudes), remap));
  const grey = new Uint8ClampedArray(amplitudes.length);
  for (let i = 0; i < grey.length; i++) grey[i] = curve(amplitudes[i]);
  return new Uint8Array(grey.buffer);
}

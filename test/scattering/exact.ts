// The model's formula evaluated as it is written, on a grid of frequencies. It shares no code with the fast atoms.
import { randomLcg, randomNormal } from 'd3-random';
import FFT from 'fft.js';
import type { Chip } from '../../src-main/imagery/chip.ts';

const C = 299_792_458;

/** As MSTAR: 591 MHz about 9.6 GHz, with 0.2 m pixels and −35 dB Taylor weighting. */
export const X_BAND = {
  side: 128,
  spacingM: 0.2,
  frequencyHz: 9.6e9,
  /** Range, then cross-range, in cycles per pixel. */
  widths: [101 / 128, 105 / 128],
  taper: [0.6838, -0.03, 0.0075],
};

/** In pixels, with range growing down the rows. */
export interface TrueCentre {
  x: number;
  y: number;
  amplitude: number;
  phase: number;
  lengthM?: number;
  orientation?: number;
  gammaS?: number;
  alpha?: number;
}

/** The image of some centres, with speckle of mean power `clutterPower` that has passed through the same system. */
export function exactChip(centres: TrueCentre[], { clutterPower = 0, seed = 1, system = X_BAND } = {}): Chip {
  const { side, spacingM, frequencyHz, widths, taper } = system;
  const normal = randomNormal.source(randomLcg(seed))();
  const [rangeBins, crossBins] = widths.map((width) => {
    const count = Math.round(width * side);
    return Array.from({ length: count }, (_, i) => {
      const bin = i - (count >> 1);
      const weight = taper.reduce((sum, term, m) => sum + term * Math.cos((2 * Math.PI * (m + 1) * bin) / count), 1);
      return { place: (bin + side) % side, perMetre: bin / side / spacingM, weight: weight / count };
    });
  });
  const noiseGain = [rangeBins, crossBins].reduce((gain, bins) => gain * Math.hypot(...bins.map((b) => b.weight)), 1);
  const noise = Math.sqrt(clutterPower / 2) / noiseGain;
  const carrier = (2 * frequencyHz) / C;

  const rows = Array.from({ length: side }, () => new Float64Array(2 * side));
  for (const down of rangeBins) {
    for (const right of crossBins) {
      const f = (Math.hypot(carrier + down.perMetre, right.perMetre) * C) / 2;
      const aspect = Math.atan2(right.perMetre, carrier + down.perMetre);
      const [cosine, sine] = [Math.cos(aspect), Math.sin(aspect)];
      let [re, im] = [noise * normal(), noise * normal()];
      for (const { x, y, amplitude, phase, lengthM = 0, orientation = 0, gammaS = 0, alpha = 0 } of centres) {
        const u = lengthM && ((2 * Math.PI * f) / C) * lengthM * Math.sin(aspect - orientation);
        const fade = Math.exp(-2 * Math.PI * f * gammaS * sine);
        const size = amplitude * (alpha ? (f / frequencyHz) ** alpha : 1) * (u ? Math.sin(u) / u : 1) * fade;
        // `phase` is at baseband, so the carrier's share of the delay is put back.
        const delay = ((2 * f) / C) * spacingM * (y * cosine + x * sine) - carrier * spacingM * y;
        const angle = phase + (alpha * Math.PI) / 2 - 2 * Math.PI * delay;
        re += size * Math.cos(angle);
        im += size * Math.sin(angle);
      }
      const weight = down.weight * right.weight * side * side;
      rows[down.place].set([re * weight, im * weight], 2 * right.place);
    }
  }

  const fft = new FFT(side);
  const inverse = (line) => {
    const out = new Float64Array(2 * side);
    fft.inverseTransform(out, line);
    return out;
  };
  const halfway = rows.map(inverse);
  const [values, imaginary] = [new Float32Array(side * side), new Float32Array(side * side)];
  for (let x = 0; x < side; x++) {
    const column = inverse(halfway.flatMap((row) => [row[2 * x], row[2 * x + 1]]));
    for (let y = 0; y < side; y++) [values[y * side + x], imaginary[y * side + x]] = column.subarray(2 * y, 2 * y + 2);
  }
  const geometry = { spacingM: { x: spacingM, y: spacingM }, rangeDirection: 'down' as const };
  return { width: side, height: side, values, imaginary, geometry, radar: { centreFrequencyHz: frequencyHz } };
}

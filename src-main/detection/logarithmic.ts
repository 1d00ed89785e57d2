// Many pictures hold a logarithm of amplitude and do not say so. There a target is hardly brighter than its speckle.
import { cross, deviation, mean, median } from 'd3-array';
import type { Raster } from '../imagery/raster.ts';

const PROBE = { side: 24, positions: [0.1, 0.3, 0.5, 0.7, 0.9] };

/** The skewness of single-look speckle is 0.6 in amplitude, -0.1 in quarter power and -1.1 in its logarithm. */
const MAX_SKEWNESS = -0.4;

/** Of the natural logarithm of single-look amplitude. */
const SPECKLE_DEVIATION = Math.PI / Math.sqrt(24);

/** The stretch is kept below this many nepers (80 dB) above the clutter, where every sum still fits a float. */
const MAX_NEPERS = 9;

/** Amplitude is exp(gain × (value − level)). */
export interface Logarithm {
  gain: number;
  level: number;
}

/** Tells a logarithm by its speckle, whose long tail is on the dark side. A scene that states its scale is believed. */
export async function logarithmOf(raster: Raster): Promise<Logarithm | undefined> {
  const { width, height, complex, geometry } = raster.info;
  const { side, positions } = PROBE;
  if (complex || geometry.scale || Math.min(width, height) < side) return undefined;
  const patches = [];
  for (const [down, across] of cross(positions, positions)) {
    const [x, y] = [Math.floor((width - side) * across), Math.floor((height - side) * down)];
    const { values } = await raster.read({ x, y, width: side, height: side });
    const [level, spread] = [mean(values), deviation(values)];
    if (level === undefined || !spread) continue;
    patches.push({ level, spread, skewness: mean(values, (value) => ((value - level) / spread) ** 3) });
  }
  if ((median(patches, ({ skewness }) => skewness) ?? 0) > MAX_SKEWNESS) return undefined;
  return {
    gain: SPECKLE_DEVIATION / median(patches, ({ spread }) => spread)!,
    level: median(patches, ({ level }) => level)!,
  };
}

export function linearised(raster: Raster, logarithm?: Logarithm): Raster {
  if (!logarithm) return raster;
  const { gain, level } = logarithm;
  const read: Raster['read'] = async (region) => {
    const pixels = await raster.read(region);
    const values = new Float32Array(pixels.values);
    for (let i = 0; i < values.length; i++) values[i] = Math.exp(Math.min(gain * (values[i] - level), MAX_NEPERS));
    return { ...pixels, values };
  };
  return { ...raster, read };
}

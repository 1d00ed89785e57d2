// How a file says that a pixel is missing: by a nodata value, or by a mask.
import type { Samples } from '../pixels.ts';
import { bytesOf, floatsOf, type SampleType } from './samples.ts';
import type { ReadChannels } from './stored-image.ts';

const MAX_FLOAT32 = 3.4028234663852886e38;

/** The largest float, printed with six digits as many writers do, is within this ratio of itself. */
const SIX_DIGITS = 2e-6;

/** The value as the pixels hold it once read. One that they cannot hold marks nothing. */
export function nodataOf(text: string | undefined, type: SampleType): number | undefined {
  if (!text) return undefined;
  const value = Number(text.replace(',', '.'));
  if (type.startsWith('f')) return type === 'f2' ? Math.f16round(value) : Math.fround(value);
  const fits = Number.isInteger(value) && (type.startsWith('i') || (value >= 0 && value < 256 ** bytesOf(type)));
  return fits ? Math.fround(value) : undefined;
}

/** A pixel is missing only if all its channels are. GDAL leaves a missing complex pixel's imaginary part at zero. */
function markNodata(channels: Samples[], nodata: number): Samples[] {
  if (!channels[0].includes(nodata)) return channels;
  const marked = channels.map(floatsOf);
  const [first, ...others] = marked;
  for (let i = 0; i < first.length; i++) {
    if (first[i] !== nodata) continue;
    if (others.length > 0 && others.some((values) => values[i] !== nodata && values[i] !== 0)) continue;
    for (let channel = 0; channel < marked.length; channel++) marked[channel][i] = NaN;
  }
  return marked;
}

export function withNodata(read: ReadChannels, nodata?: number): ReadChannels {
  if (nodata === undefined) return read;
  const largest = Math.sign(nodata) * MAX_FLOAT32;
  const markers = new Set([nodata, ...(Math.abs(nodata / largest - 1) < SIX_DIGITS ? [largest] : [])]);
  return async (...window) => [...markers].reduce(markNodata, await read(...window));
}

export function withMask(read: ReadChannels, readMask: ReadChannels): ReadChannels {
  return async (channels, region, step) => {
    const [results, [isValid]] = [await read(channels, region, step), await readMask([0], region, step)];
    return isValid.includes(0)
      ? results.map((values) => floatsOf(values).map((value, i) => (isValid[i] ? value : NaN)))
      : results;
  };
}

import type { Scale } from '../../../src-preload/shared/terms.ts';
import type { Band, StoredImage } from './stored-image.ts';

/** The values are sampled in a few small windows about the centre, so that few blocks of a scene are decoded. */
const PROBE = { width: 64, height: 16, positions: [0.2, 0.5, 0.8] };

/** Anything lower is fill that the file does not declare, and anything higher is not in decibels. */
const DECIBELS = { least: -99, most: 150 };

/** Neither noise subtraction nor standardising takes this share of an image's values below this level. */
const CLEARLY_NEGATIVE = { level: -3, share: 0.05 };

/** One part of a complex image is negative half the time, but its mean is under this share of its typical size. */
const BALANCED_MEAN = 0.2;

async function holdsDecibels(image: StoredImage, band: Band): Promise<boolean> {
  const [width, height] = [Math.min(PROBE.width, image.width), Math.min(PROBE.height, image.height)];
  let [count, negatives, total, totalSize] = [0, 0, 0, 0];
  for (const down of PROBE.positions) {
    for (const across of PROBE.positions) {
      const [x, y] = [Math.floor((image.width - width) * across), Math.floor((image.height - height) * down)];
      const [values] = await image.read(band.channels, { x, y, width, height }, 1);
      for (const value of values) {
        if (value === 0 || !Number.isFinite(value) || value <= DECIBELS.least) continue;
        if (value > DECIBELS.most) return false;
        count++;
        negatives += Number(value < CLEARLY_NEGATIVE.level);
        total += value;
        totalSize += Math.abs(value);
      }
    }
  }
  return negatives > CLEARLY_NEGATIVE.share * count && Math.abs(total) > BALANCED_MEAN * totalSize;
}

/** The scale of a real band, where its values prove it or its name or unit says it. */
export async function evidentScale(image: StoredImage, band: Band): Promise<Scale | undefined> {
  if (/^(db|decibels?)$/i.test(band.unit ?? '')) return 'db';
  if (!image.signed) return undefined;
  if (/(^|[^a-z])db$/i.test(band.name) || (await holdsDecibels(image, band))) return 'db';
  return /^((sigma|gamma|beta)_?0|intensity)/i.test(band.name) ? 'power' : undefined;
}

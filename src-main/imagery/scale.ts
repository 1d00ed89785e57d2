// The pixel scale of a band: from its unit, else the user, else its name or product, else its values.
import type { Origin, Scale } from '../../src-preload/shared/terms.ts';
import { estimateScale, type Stretch } from './evidence.ts';
import type { Band, StoredImage } from './formats/stored-image.ts';

type Words = [RegExp, Scale][];

const DECIBELS = /(^|[^a-z])(db|decibels?)$/i;

const UNITS: Words = [
  [DECIBELS, 'db'],
  [/^(intensity|power|m\^?2\/m\^?2)$/i, 'power'],
  [/^(amplitude|magnitude)$/i, 'amplitude'],
];

const NAMES: Words = [
  [DECIBELS, 'db'],
  [/^((sigma|gamma|beta)_?0|intensity)/i, 'power'],
  [/^amplitude/i, 'amplitude'],
];

const scaleIn = (words: Words, text = ''): Scale | undefined => words.find(([pattern]) => pattern.test(text))?.[1];

export interface BandScale {
  scale?: Scale;
  origin: Origin;
  stretch?: Stretch;
}

export async function scaleOf(image: StoredImage, band: Band, given?: Scale): Promise<BandScale> {
  const stated = band.channels.length === 2 ? 'amplitude' : (image.geometry?.scale ?? scaleIn(UNITS, band.unit));
  if (stated) return { scale: stated, origin: 'stated' };
  if (given) return { scale: given, origin: 'given' };
  // A name outlives a conversion to whole numbers for display, and one of power outlives a conversion to decibels.
  const named = image.signed ? scaleIn(NAMES, band.name) : undefined;
  const derived = image.derived?.scale ?? (named === 'db' ? named : undefined);
  if (derived) return { scale: derived, origin: 'derived' };
  if (image.estimated?.scale) return { scale: image.estimated.scale, origin: 'estimated' };
  const estimate = await estimateScale(image, band);
  return named && estimate?.scale !== 'db' ? { scale: named, origin: 'derived' } : { ...estimate, origin: 'estimated' };
}

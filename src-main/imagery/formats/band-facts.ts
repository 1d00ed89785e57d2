// What a header says of each band: its name, its unit, and how its stored numbers become values in that unit.
import type { Samples } from '../pixels.ts';
import { withNodata } from './nodata.ts';
import { floatsOf } from './samples.ts';
import { bandsNamed, numbered, pairedBands, type ReadChannels, type StoredImage } from './stored-image.ts';

export interface BandFacts {
  name?: string;
  unit?: string;
  /** A value is the stored number times `gain`, plus `offset`. */
  gain?: number;
  offset?: number;
  /** A stored number. */
  nodata?: number;
}

export function rescaled(samples: Samples, { gain = 1, offset = 0 }: BandFacts): Samples {
  if ((gain === 1 && offset === 0) || gain === 0 || !Number.isFinite(gain + offset)) return samples;
  const values = floatsOf(samples);
  for (let i = 0; i < values.length; i++) values[i] = values[i] * gain + offset;
  return values;
}

/** `facts` has an entry for each stored band, which takes two channels if it is `complex`. */
export function bandsFrom(
  facts: BandFacts[],
  read: ReadChannels,
  complex = false,
): Pick<StoredImage, 'bands' | 'read'> {
  const factsOf = (channel: number): BandFacts => facts[complex ? channel >> 1 : channel];
  const names = numbered(facts.length).map((number, band) => (facts[band].name?.length ? facts[band].name : number));
  const distinct = new Set(names).size === names.length ? names : numbered(facts.length);
  const bands = complex ? bandsNamed(distinct, true) : pairedBands(distinct);
  return {
    bands: bands.map((band) => ({ ...band, unit: factsOf(band.channels[0]).unit })),
    async read(channels, region, step) {
      const stored = await withNodata(read, factsOf(channels[0]).nodata)(channels, region, step);
      return stored.map((samples, index) => rescaled(samples, factsOf(channels[index])));
    },
  };
}

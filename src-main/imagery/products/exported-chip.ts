// A chip that Trihedral exported. Its geometry travels inside its file, and so survives being sorted into other folders.
import * as z from 'zod';
import { sourcesOf } from '../../../src-preload/shared/geometry.ts';
import { ResolvedGeometry } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../chip.ts';
import { described } from '../formats/stored-image.ts';
import { CHIP_TAG, type Describe } from './product.ts';

const Tag = ResolvedGeometry.extend({
  radar: z.object({ centreFrequencyHz: z.number(), bandwidthHz: z.number(), phaseSign: z.literal(1) }).partial(),
});

/** One line of ASCII, or nothing where nothing is known. */
export function chipTagOf({
  geometry,
  origins = {},
  radar = {},
}: Pick<Chip, 'geometry' | 'origins' | 'radar'>): string | undefined {
  const isEmpty = JSON.stringify({ ...geometry, ...radar }) === '{}';
  return isEmpty ? undefined : JSON.stringify({ geometry, origins, radar });
}

export const describe: Describe = (image) => {
  const { radar, ...resolved } = Tag.parse(JSON.parse(image.tags?.[CHIP_TAG] ?? ''));
  const { stated, estimated = {} } = sourcesOf(resolved);
  // What a user once gave, another may overrule.
  const derived = Object.fromEntries(Object.entries(resolved.geometry).filter(([field]) => !(field in estimated)));
  return { ...described(image, { geometry: stated, derived, radar }), estimated };
};

import { isDeepStrictEqual } from 'node:util';
import { amended } from '../../../src-preload/shared/geometry.ts';
import type { Geometry, ResolvedGeometry } from '../../../src-preload/shared/terms.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import type { Project } from '../../store/project.ts';
import type { Patch } from '../../store/table.ts';
import type { Target } from '../../store/targets.ts';

/** Gives chips another geometry. One whose values stay keeps their very text, which is part of its class's cache key. */
export function geometryPatches(
  project: Project,
  ids: number[],
  wanted: (present: ResolvedGeometry) => ResolvedGeometry,
): Patch<Target>[] {
  return project.targets.gather(ids, ['geometry', 'origins']).flatMap(({ ids, values }) => {
    const { geometry, origins } = wanted(values as ResolvedGeometry);
    if (!isDeepStrictEqual(geometry, values.geometry)) return ids.map((id) => ({ id, geometry, origins }));
    return isDeepStrictEqual(origins, values.origins) ? [] : ids.map((id) => ({ id, origins }));
  });
}

/** Sets fields as the user's, which overrule all but what a file states. */
export function giveGeometry(
  project: Project,
  ids: number[],
  geometry: Geometry,
): { patches: Patch<Target>[]; note: string | false } {
  const given = Object.fromEntries(Object.entries(geometry).filter(([, value]) => value !== undefined));
  const patches = geometryPatches(project, ids, (present) => amended(present, 'given', given));
  const stated = project.targets
    .gather(ids, ['origins'])
    .filter(({ values }) => Object.keys(given).some((field) => values.origins![field as keyof Geometry] === 'stated'))
    .flatMap(({ ids }) => ids);
  return { patches, note: stated.length > 0 && `What the file states stays for ${counted(stated.length, 'chip')}.` };
}

import { isDeepStrictEqual } from 'node:util';
import { amended } from '../../../src-preload/shared/geometry.ts';
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import type { Project } from '../../store/project.ts';
import type { Patch } from '../../store/table.ts';
import type { Target } from '../../store/targets.ts';

const FIELDS = ['geometry', 'origins', 'overruled'] as const;

type GeometryFields = Pick<Target, (typeof FIELDS)[number]>;

/** Gives chips another geometry. One whose values stay keeps their very text, which is part of its class's cache key. */
export function geometryPatches(
  project: Project,
  ids: number[],
  wanted: (present: GeometryFields) => GeometryFields,
): Patch<Target>[] {
  return project.targets.gather(ids, [...FIELDS]).flatMap(({ ids, values }) => {
    const next = wanted(values as GeometryFields);
    const changed = FIELDS.filter((field) => !isDeepStrictEqual(next[field], values[field]));
    const patch = Object.fromEntries(changed.map((field) => [field, next[field]]));
    return changed.length > 0 ? ids.map((id) => ({ id, ...patch })) : [];
  });
}

/** Sets fields as the user's, which overrule all but what a file states. */
export function giveGeometry(
  project: Project,
  ids: number[],
  geometry: Geometry,
): { patches: Patch<Target>[]; note: string | false } {
  const given = Object.fromEntries(Object.entries(geometry).filter(([, value]) => value !== undefined));
  const patches = geometryPatches(project, ids, ({ overruled, ...present }) => {
    const next = amended(present, 'given', given);
    return { ...next, overruled: overruled ?? (isDeepStrictEqual(next, present) ? null : present) };
  });
  const stated = project.targets
    .gather(ids, ['origins'])
    .filter(({ values }) => Object.keys(given).some((field) => values.origins![field as keyof Geometry] === 'stated'))
    .flatMap(({ ids }) => ids);
  return { patches, note: stated.length > 0 && `What the file states stays for ${counted(stated.length, 'chip')}.` };
}

/** Takes back all that `giveGeometry` has set. */
export const resetGeometry = (project: Project, ids: number[]): Patch<Target>[] =>
  geometryPatches(project, ids, (present) => ({ ...(present.overruled ?? present), overruled: null }));

// What the live model owes to model files, whose chips may never have been in this project.
import type { Learned } from '../../recognition/model.ts';
import type { Example } from '../../store/labels.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';

/** The class model from a model file that this one is, or grew from. */
export const importedBase = (learned: Learned): Learned | undefined =>
  learned.cacheKey === null ? learned : learned.base;

/**
 * The imported class models that each class stands on. Each follows the class that it came as: into another class by a merge,
 * and back out when that merge is undone.
 */
export function importedBases(project: Project, live: ProjectModel | undefined): Map<number, Learned[]> {
  const standsFor = (id: number): number => project.classes.heirOf(id).id;
  const bases = new Map<number, Learned[]>();
  for (const { id, learned } of live?.classes ?? []) {
    const base = importedBase(learned);
    if (!base) continue;
    const cameAs = project.versions.classesImportedWith(base.hash).map(standsFor);
    const owner = cameAs.includes(standsFor(id)) ? standsFor(id) : cameAs[0];
    bases.set(owner, [...(bases.get(owner) ?? []), base]);
  }
  return bases;
}

/** Those of a class's bases that it cannot learn again here. A chip that the analyst has taken from the class is not missed. */
export function irreplaceableBases(
  project: Project,
  classId: number,
  bases: Learned[] | undefined,
  examples: Example[],
): Learned[] {
  const training = new Set(examples.flatMap(({ role, hash }) => (role === 'train' ? hash : [])));
  const isMissing = (hash: string): boolean => !training.has(hash) && !project.labels.speaksAgainst(hash, classId);
  return bases?.filter(({ chipHashes }) => chipHashes.some(isMissing)) ?? [];
}

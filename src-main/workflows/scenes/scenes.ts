// Which scenes a project has, and where their files are.
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Outcome } from '../../../src-preload/contract/targets.ts';
import type { ReadOptions } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { discardOverviews } from '../../imagery/display/overview-cache.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import { DISK } from '../../imagery/products/files.ts';
import { scenePathOf } from '../../imagery/products/layout.ts';
import { fileStateOf, stampOf } from '../../imagery/stamp.ts';
import { UNWATCHED } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import type { Scene } from '../../store/scenes.ts';
import { geometryPatches } from '../labels/geometry.ts';
import { commit } from '../labels/steps.ts';
import { lossOf, sealScenes } from './identity.ts';

/** A scene that can be read. Chips must never be cut from another file that has taken its place. */
export async function sceneAtHand(project: Project, id: number): Promise<Scene & RasterSource> {
  const scene = project.scenes.get(id);
  const stamp = stampOf(scene.path);
  const loss = await lossOf(scene);
  if (loss)
    throw new UserError(
      `${scene.path} ${loss === 'missing' ? 'is no longer there' : 'has changed'}. Relink the scene.`,
    );
  // A file that was moved or copied has just been read whole. That need not be done again.
  if (scene.checksum && scene.fileState !== fileStateOf(scene.path)) await sealScenes(project, [scene], UNWATCHED);
  return { ...scene, stamp };
}

export function missingScenes(project: Project): number[] {
  return project.scenes.list().flatMap(({ id, path }) => (stampOf(path) === undefined ? id : []));
}

export function removeScene(project: Project, id: number): Outcome {
  const { path, fingerprint } = project.scenes.get(id);
  const outcome = commit(project, {
    deeds: [['Remove', `the scene ${basename(path)}`]],
    edits: { scenes: [{ id, removed: 1 }] },
    notes: [project.scenes.chipIds(id).length > 0 && 'Its chips stay, with their labels.'],
  });
  discardOverviews(fingerprint);
  return outcome;
}

/** Returns how many were relinked: missing scenes that lie in the same way about the new path are found too. */
export async function relinkScene(project: Project, id: number, newPath: string): Promise<number> {
  const scene = project.scenes.get(id);
  const oldPath = scene.path;
  const path = scenePathOf(resolve(newPath), DISK);
  const loss = await lossOf(scene, path);
  if (loss === 'missing') throw new UserError(`There is no file at ${path}.`);
  if (loss) throw new UserError(`${path} is not this scene: its content differs from what ${oldPath} held.`);
  const found = [{ ...scene, path }];
  for (const otherId of missingScenes(project)) {
    const other = project.scenes.get(otherId);
    const moved = { ...other, path: join(dirname(path), relative(dirname(oldPath), other.path)) };
    if (otherId !== id && !(await lossOf(other, moved.path))) found.push(moved);
  }
  project.transaction(() => found.forEach((moved) => project.scenes.setPath(moved.id, moved.path)));
  return found.length;
}

/** The chips that were cut from the scene take the new geometry too. They keep the band that they were cut from. */
export async function setSceneOptions(
  workers: WorkerPool,
  project: Project,
  id: number,
  given: ReadOptions,
): Promise<Outcome> {
  const { path, options: present } = await sceneAtHand(project, id);
  const options = { ...given, estimated: given.estimated ?? present.estimated };
  const { geometry, origins } = await workers.run('readInfo', { path, options });
  return project.transaction(() =>
    commit(project, {
      deeds: [['Set', `the ${options.band === present.band ? 'geometry' : 'band'} of ${basename(path)}`]],
      edits: {
        scenes: [{ id, options }],
        targets: geometryPatches(project, project.scenes.chipIds(id), () => ({ geometry, origins, overruled: null })),
      },
    }),
  );
}

// Which scenes a project has, and where their files are.
import { LRUCache } from 'lru-cache';
import { stat } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import type { LostScene } from '../../../src-preload/contract/scenes.ts';
import type { ReadOptions, Rejection } from '../../../src-preload/shared/terms.ts';
import { messageOf, UserError } from '../../errors.ts';
import { discardOverviews } from '../../imagery/display/overview-cache.ts';
import { fileFingerprint } from '../../imagery/fingerprint.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import { identityOf, stampOf } from '../../imagery/stamp.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import type { Scene } from '../../store/scenes.ts';

const isFile = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isFile(),
    () => false,
  );

/** Every click asks whether the file is still the scene. It is read again only if something was done to it. */
const fingerprints = new LRUCache<string, string>({ max: 64 });

/** Why the file at `path` is not this scene, if it is not. */
export async function lossOf({ path, fingerprint }: Scene): Promise<LostScene['state'] | undefined> {
  const identity = identityOf(path);
  if (!identity) return 'missing';
  const found = fingerprints.get(identity) ?? (await fileFingerprint(path));
  fingerprints.set(identity, found);
  return found === fingerprint ? undefined : 'changed';
}

/** A scene that can be read. Chips must never be cut from another file that has taken its place. */
export async function sceneAtHand(project: Project, id: number): Promise<Scene & RasterSource> {
  const scene = project.scenes.get(id);
  const stamp = stampOf(scene.path);
  const loss = await lossOf(scene);
  if (loss)
    throw new UserError(
      `${scene.path} ${loss === 'missing' ? 'is no longer there' : 'has changed'}. Relink the scene.`,
    );
  return { ...scene, stamp };
}

export async function missingScenes(project: Project): Promise<number[]> {
  const scenes = project.scenes.list();
  const present = await pMap(scenes, ({ path }) => isFile(path), { concurrency: 16 });
  return scenes.filter((_, i) => !present[i]).map(({ id }) => id);
}

export async function addScenes(
  workers: WorkerPool,
  project: Project,
  paths: string[],
  job: Job,
): Promise<{ ids: number[]; rejected: Rejection[] }> {
  const ids: number[] = [];
  const rejected: Rejection[] = [];
  for (const [done, path] of paths.map((given) => resolve(given)).entries()) {
    job.signal.throwIfAborted();
    job.report('Opening', done / paths.length);
    try {
      const { width, height } = await workers.run('readInfo', { path });
      const scene = { path, width, height, fingerprint: await fileFingerprint(path), options: {} };
      project.transaction(() => {
        const { id, isNew } = project.scenes.add(scene);
        if (isNew) project.history.add('import', `Add the scene ${path}`);
        ids.push(id);
      });
    } catch (error) {
      rejected.push({ path, reason: messageOf(error) });
    }
  }
  return { ids, rejected };
}

export function removeScene(project: Project, id: number): void {
  const { path, fingerprint } = project.scenes.get(id);
  project.transaction(() => {
    project.scenes.remove(id);
    project.history.add('import', `Remove the scene ${path}`);
  });
  discardOverviews(fingerprint);
}

/** Returns how many were relinked: missing scenes that lie in the same way about the new path are found too. */
export async function relinkScene(project: Project, id: number, newPath: string): Promise<number> {
  const { path: oldPath, ...scene } = project.scenes.get(id);
  const path = resolve(newPath);
  const loss = await lossOf({ ...scene, path });
  if (loss === 'missing') throw new UserError(`There is no file at ${path}.`);
  if (loss) throw new UserError(`${path} is not this scene: its content differs from what ${oldPath} held.`);
  const found = [{ ...scene, path }];
  for (const otherId of await missingScenes(project)) {
    const other = project.scenes.get(otherId);
    const moved = { ...other, path: join(dirname(path), relative(dirname(oldPath), other.path)) };
    if (otherId !== id && !(await lossOf(moved))) found.push(moved);
  }
  project.transaction(() => found.forEach((moved) => project.scenes.setPath(moved.id, moved.path)));
  return found.length;
}

/** The chips that were cut from the scene take the new geometry too. They keep the band that they were cut from. */
export async function setSceneOptions(
  workers: WorkerPool,
  project: Project,
  id: number,
  options: ReadOptions,
): Promise<void> {
  const { path } = await sceneAtHand(project, id);
  const { geometry } = await workers.run('readInfo', { path, options });
  project.transaction(() => {
    project.scenes.setOptions(id, options);
    project.detections.forgetGuesses(id);
    for (const chipId of project.scenes.chipIds(id)) {
      if (!isDeepStrictEqual(project.chips.record(chipId).geometry, JSON.parse(JSON.stringify(geometry))))
        project.chips.setGeometry(chipId, geometry);
    }
  });
}

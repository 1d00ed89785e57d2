// Whether a file is still a scene. A fingerprint samples a large file, so that adding one is quick. Its checksum is taken
// afterwards, and again only when the file system says that something was done to the file.
import { LRUCache } from 'lru-cache';
import type { LostScene } from '../../../src-preload/contract/scenes.ts';
import { userMessageOf } from '../../errors.ts';
import { fileChecksum, fileFingerprint, type Identity } from '../../imagery/fingerprint.ts';
import type { ReadItem } from '../../imagery/read-batch.ts';
import { fileStateOf, wasWritten } from '../../imagery/stamp.ts';
import type { Job } from '../../jobs/job.ts';
import type { Project } from '../../store/project.ts';
import type { Scene } from '../../store/scenes.ts';
import { batchesOf } from '../batches.ts';

type Known = Identity & { path: string };

/** The checksums of many small scenes are saved together. */
const SAVED_TOGETHER = 100;

/** Every click asks whether the file is still the scene. */
const digests = new LRUCache<string, Promise<string>>({ max: 128 });

function digestOf(read: typeof fileChecksum, path: string, signal?: AbortSignal): Promise<string> {
  const key = `${read.name} ${fileStateOf(path)} ${path}`;
  const digest = digests.get(key) ?? read(path, signal);
  digests.set(key, digest);
  digest.catch(() => digests.delete(key));
  return digest;
}

/** Why the file at `path` is not this scene, if it is not. */
export async function lossOf(scene: Known, path = scene.path): Promise<LostScene['state'] | undefined> {
  const { fingerprint, checksum } = scene;
  const [state, earlier] = [fileStateOf(path), path === scene.path ? scene.fileState : null];
  if (!state) return 'missing';
  if (state === earlier) return undefined;
  const isSame =
    (fingerprint === checksum || fingerprint === (await digestOf(fileFingerprint, path))) &&
    (checksum ? checksum === (await digestOf(fileChecksum, path)) : !(earlier && wasWritten(earlier, state)));
  return isSame ? undefined : 'changed';
}

/** Nothing, if its file is no longer the scene or was written meanwhile. */
async function readWhole(scene: Known, signal?: AbortSignal): Promise<Omit<Identity, 'fingerprint'> | undefined> {
  const fileState = fileStateOf(scene.path);
  if (!fileState || (await lossOf(scene))) return undefined;
  const checksum = scene.checksum ?? (await digestOf(fileChecksum, scene.path, signal));
  return fileState === fileStateOf(scene.path) ? { checksum, fileState } : undefined;
}

/** A project or a file that is out of reach only leaves the work for another time. */
function putOff(error: unknown): undefined {
  if (userMessageOf(error) === undefined) throw error;
}

/** Reads these scenes whole, unless that has been done, and notes the state in which their files were found. */
export async function sealScenes(project: Project, scenes: Scene[], job: Job): Promise<void> {
  const { signal } = job;
  let done = 0;
  for (const batch of batchesOf(scenes, SAVED_TOGETHER)) {
    const sealed: [number, Partial<Scene>][] = [];
    for (const scene of batch) {
      signal.throwIfAborted();
      job.report('Taking checksums of scenes', done++ / scenes.length);
      const found = await readWhole(scene, signal).catch(putOff);
      if (found) sealed.push([scene.id, found]);
    }
    signal.throwIfAborted();
    try {
      if (sealed.length > 0)
        project.transaction(() => sealed.forEach(([id, found]) => project.scenes.write([id], found)));
    } catch (error) {
      putOff(error);
    }
  }
}

/** For one import. A scene that has another's fingerprint but not its bytes goes by its checksum. */
export function sceneDistinguisher(project: Project): (item: ReadItem, signal: AbortSignal) => Promise<void> {
  const met = new Map<string, Known>();
  return async (item, signal) => {
    const { path, scene } = item;
    if (!scene || scene.checksum) return;
    const known = met.get(scene.fingerprint) ?? project.scenes.withFingerprint(scene.fingerprint) ?? { ...scene, path };
    met.set(scene.fingerprint, known);
    if (known.path !== path && !known.checksum) Object.assign(known, await readWhole(known, signal));
    if (await lossOf(known, path))
      item.sceneKey = scene.fingerprint = scene.checksum = await digestOf(fileChecksum, path, signal);
  };
}

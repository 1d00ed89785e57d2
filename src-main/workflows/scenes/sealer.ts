import { setTimeout as sleep } from 'node:timers/promises';
import { isCancellation } from '../../errors.ts';
import { log } from '../../log.ts';
import type { Project } from '../../store/project.ts';
import { sealScenes } from './identity.ts';

/** A new scene's first picture has the disk to itself. */
const DELAY_MS = 2_000;

/** Takes the checksums of an open project's new scenes, unseen. One that is out of reach waits for the next opening. */
export class Sealer implements Disposable {
  readonly #project: Project;
  readonly #tried = new Set<number>();
  readonly #controller = new AbortController();
  #revision?: number;
  #turn = Promise.resolve();

  constructor(project: Project) {
    this.#project = project;
  }

  keepUp(revision: number): void {
    if (revision === this.#revision) return;
    this.#revision = revision;
    const scenes = this.#project.scenes.withoutChecksum().filter(({ id }) => !this.#tried.has(id));
    if (scenes.length === 0) return;
    for (const { id } of scenes) this.#tried.add(id);
    const { signal } = this.#controller;
    this.#turn = this.#turn
      .then(() => sleep(DELAY_MS, undefined, { signal }))
      .then(() => sealScenes(this.#project, scenes, { signal, report: () => undefined }))
      .catch((error) => void (isCancellation(error) || log(error)));
  }

  [Symbol.dispose](): void {
    this.#controller.abort();
  }
}

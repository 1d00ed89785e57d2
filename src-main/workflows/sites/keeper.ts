import { sum } from 'd3-array';
import { isCancellation, UserError } from '../../errors.ts';
import type { JobList } from '../../jobs/job-list.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { log } from '../../log.ts';
import type { Project } from '../../store/project.ts';
import { placeScenes } from '../scenes/place.ts';
import { uncompared, updateSite } from './update.ts';

/** A label touches two comparisons, which are over before a progress bar could be read. */
const MOST_UNSEEN = 4;

/** Keeps an open project's sites up to date, and gives format 1 scenes their time and place. */
export class SiteKeeper implements AsyncDisposable {
  readonly #workers: WorkerPool;
  readonly #project: Project;
  readonly #jobs: JobList;
  readonly #controller = new AbortController();
  #revision?: number;
  #running?: Promise<void>;
  /** The paths at which scenes with no place have been sought. */
  readonly #tried = new Set<string>();
  /** What was left when the analyst cancelled. It is not started again until there is more. */
  #abandoned = Infinity;

  constructor(workers: WorkerPool, project: Project, jobs: JobList) {
    [this.#workers, this.#project, this.#jobs] = [workers, project, jobs];
  }

  keepUp(revision: number): void {
    if (revision === this.#revision || this.#running) return;
    this.#revision = revision;
    this.#running = this.#update()
      // A project that is busy or read-only is reported by the analyst's next action.
      .catch((error) => void (isCancellation(error) || error instanceof UserError || log(error)))
      .finally(() => (this.#running = undefined));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#controller.abort();
    await this.#running;
  }

  async #update(): Promise<void> {
    const [workers, project] = [this.#workers, this.#project];
    const unseen: Job = { signal: this.#controller.signal, report: () => undefined };
    const untried = project.scenes
      .read(project.scenes.unplaced(), ['path'])
      .filter(({ path }) => !this.#tried.has(path));
    for (const { path } of untried) this.#tried.add(path);
    await placeScenes(
      workers,
      project,
      unseen,
      untried.map(({ id }) => id),
    );

    const left = (): number => sum(project.sites.list(), ({ id }) => uncompared(project, id).length);
    const updateAll = async (job: Job): Promise<void> => {
      for (const { id } of project.sites.list()) await updateSite(workers, project, id, job);
    };
    unseen.signal.throwIfAborted();
    const waiting = left();
    if (waiting <= MOST_UNSEEN) return updateAll(unseen);
    if (waiting === this.#abandoned) return;
    await this.#jobs.run('Comparing passes', updateAll).catch((error) => {
      if (isCancellation(error)) this.#abandoned = left();
      throw error;
    });
  }
}

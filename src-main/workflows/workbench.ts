import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SCORING_JOB } from '../../src-preload/shared/constants.ts';
import type { OpenProject, Status } from '../../src-preload/contract/app.ts';
import { isCancellation, messageOf, UserError } from '../errors.ts';
import { Engines } from '../jobs/engines.ts';
import { JobList } from '../jobs/job-list.ts';
import type { Job } from '../jobs/job.ts';
import { log } from '../log.ts';
import { systemUser } from '../store/history.ts';
import { Project } from '../store/project.ts';
import { BulkWork } from './bulk/bulk-work.ts';
import { scoreUnseenChips } from './models/classifier.ts';
import { freeProjectPath, rememberProject } from './system/files.ts';
import { estimateWaitingScenes } from './scenes/late-estimates.ts';
import { Sealer } from './scenes/sealer.ts';
import { SceneViewer } from './scenes/viewer.ts';
import { SiteKeeper } from './sites/keeper.ts';

/** Changes that come faster than this are reported together. */
const STATUS_INTERVAL_MS = 40;

/** How often to look for another program's changes, and for chips that the live model has not seen. */
const UPKEEP_INTERVAL_MS = 250;

/** One running app: its open project, its engines and its jobs. Both interactive hosts are a window on to this. */
export class Workbench implements AsyncDisposable {
  readonly engines = new Engines();
  readonly viewer = new SceneViewer();
  /** For work that the analyst waits on: the viewer's threads are not held up by an import or a search. */
  readonly promptEngines = { workers: this.viewer.workers, compute: this.engines.compute };
  readonly bulk = new BulkWork(() => this.#keepUp());
  readonly jobs = new JobList(() => this.#changes.emit('change'));
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #upkeep = setInterval(() => this.#keepUp(), UPKEEP_INTERVAL_MS).unref();
  readonly #user = systemUser();
  #compute: Status['compute'] = { state: 'starting', detail: '' };
  #project?: Project;
  #sealer?: Sealer;
  #siteKeeper?: SiteKeeper;
  #lastCommand: Promise<unknown> = Promise.resolve();
  #revision = 0;
  #outsideChanges = 0;
  #checkedRevision = 0;
  #estimatedRevision = 0;
  #estimating?: Promise<void>;
  /** Scoring that was cancelled or failed is not started again until there is something else to score. */
  #abandonedScoring = '';

  constructor() {
    void this.engines.compute
      .run('device', undefined)
      .then(
        (detail) => (this.#compute = { state: 'ready', detail }),
        (error) => (this.#compute = { state: 'failed', detail: messageOf(error) }),
      )
      .then(() => this.#changes.emit('change'));
  }

  get project(): Project {
    if (!this.#project) throw new UserError('No project is open.');
    return this.#project;
  }

  get projectIfOpen(): Project | undefined {
    return this.#project;
  }

  /** Commands take effect in the order of their coming, though some must first wait for a scene to be read. */
  inTurn<Result>(command: (project: Project) => Result | Promise<Result>): Promise<Result> {
    const { path } = this.project;
    const result = this.#lastCommand.then(() => {
      this.expectProject(path);
      return command(this.project);
    });
    this.#lastCommand = result.catch(() => undefined);
    return result;
  }

  /** Commands wait for it, so that no chip is cut with a geometry that is about to change. */
  estimateScenes(): void {
    if (this.#estimatedRevision === this.#revision) return;
    this.#estimatedRevision = this.#revision;
    if (!this.#project?.scenes.awaitingEstimate().length) return;
    this.#estimating = this.inTurn((project) => estimateWaitingScenes(this.engines.workers, project)).catch((error) => {
      if (!(error instanceof UserError)) log(error);
    });
  }

  /** The work of a job that names a scene's targets, and so waits for its geometry too. */
  afterEstimates<Result>(
    work: (engines: Engines, project: Project, job: Job) => Promise<Result>,
  ): (job: Job) => Promise<Result> {
    const { engines, project } = this;
    return async (job) => {
      await this.#estimating;
      return work(engines, project, job);
    };
  }

  expectProject(path: string): void {
    if (this.#project?.path !== path)
      throw new UserError(`${path} is no longer the open project, so nothing was done.`);
  }

  async open(path: string, { create = false } = {}): Promise<void> {
    // Opened first, so that a file that is refused leaves the present project open.
    const project = new Project(path, { create, onCommit: () => this.#revise() });
    await this.close();
    this.#project = project;
    this.#sealer = new Sealer(project);
    this.#siteKeeper = new SiteKeeper(this.engines.workers, project, this.jobs);
    this.#outsideChanges = project.outsideChanges();
    rememberProject(project.path);
    this.#revise();
  }

  async create(path = freeProjectPath()): Promise<void> {
    if (existsSync(path)) throw new UserError(`${path} exists already. Open it, or choose another name.`);
    await this.open(path, { create: true });
  }

  async close(): Promise<void> {
    const project = this.#project;
    this.#project = undefined;
    this.#sealer?.[Symbol.dispose]();
    await Promise.all([this.#siteKeeper?.[Symbol.asyncDispose](), this.jobs.cancelAll()]);
    await this.#lastCommand;
    project?.[Symbol.dispose]();
    this.#revise();
  }

  status(): Status {
    const project = this.#project ? this.#describe(this.#project) : null;
    return { project, jobs: this.jobs.running, compute: this.#compute, user: this.#user };
  }

  async *watch(signal?: AbortSignal): AsyncGenerator<Status> {
    while (!signal?.aborted) {
      const changed = once(this.#changes, 'change', { signal }).catch(() => undefined);
      yield this.status();
      await Promise.all([changed, sleep(STATUS_INTERVAL_MS)]);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#upkeep);
    await this.close();
    await this.bulk[Symbol.asyncDispose]();
    await this.viewer[Symbol.asyncDispose]();
    await this.engines[Symbol.asyncDispose]();
  }

  #describe({ path, name, versions, steps, demo }: Project): OpenProject {
    const live = versions.live();
    return {
      path,
      name,
      revision: this.#revision,
      live: live
        ? {
            version: live.version,
            method: live.method,
            classCount: versions.classesOf(live.version).length,
            hasDetector: live.hasDetector,
          }
        : null,
      simulated: demo.isSimulated(),
      candidateCount: versions.candidates().length,
      undo: steps.next('undo')?.text ?? null,
      redo: steps.next('redo')?.text ?? null,
    };
  }

  #revise(): void {
    this.#revision++;
    this.#changes.emit('change');
  }

  #keepUp(): void {
    const project = this.#project;
    if (!project) return;
    try {
      const outsideChanges = project.outsideChanges();
      if (outsideChanges !== this.#outsideChanges) this.#revise();
      this.#outsideChanges = outsideChanges;
      this.#sealer?.keepUp(this.#revision);
      this.estimateScenes();
      if (this.jobs.running.length === 0) this.#siteKeeper?.keepUp(this.#revision);
      if (this.#checkedRevision !== this.#revision && this.jobs.running.length === 0) this.#scoreIfNeeded(project);
    } catch (error) {
      // The project is busy or out of reach. The analyst's next action reports that.
      if (!(error instanceof UserError)) throw error;
    }
  }

  #scoreIfNeeded(project: Project): void {
    const live = project.versions.live();
    if (!live || this.#compute.state !== 'ready') return;
    this.#checkedRevision = this.#revision;
    const outstanding = (): string =>
      `${project.path} ${live.version} ${project.predictions.unscoredChips(live.version).length}`;
    const work = outstanding();
    if (work.endsWith(' 0') || work === this.#abandonedScoring) return;
    this.jobs
      .run(SCORING_JOB, (job) => scoreUnseenChips(this.engines.compute, project, job))
      .catch((error) => {
        if (!isCancellation(error)) log(error);
        if (project === this.#project) this.#abandonedScoring = outstanding();
      });
  }
}

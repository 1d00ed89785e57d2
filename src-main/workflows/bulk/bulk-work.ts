import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { entryPath } from '../../jobs/entry.ts';
import { valueOf, type Outcome } from '../../jobs/outcome.ts';
import type { Project } from '../../store/project.ts';
import { holdingTurns } from '../turns.ts';
import { bulkTasks, type BulkArgs, type BulkName, type BulkResult, type BulkTask } from './tasks.ts';

const IDLE_MS = 60_000;

/**
 * Runs a large task on a thread, through a connection of its own. To the main thread that is like a command from another
 * program: it reads the project as it was, until the task commits.
 */
export class BulkWork implements AsyncDisposable {
  readonly #onDone: () => void;
  #thread?: Tinypool;

  constructor(onDone: () => void) {
    this.#onDone = onDone;
  }

  /** The function of this name, wherever it is best run. */
  task<Name extends BulkName>(name: Name): (project: Project, ...args: BulkArgs<Name>) => Promise<BulkResult<Name>> {
    const { run, isLarge } = bulkTasks[name] as BulkTask<unknown[], BulkResult<Name>>;
    return async (project, ...args) => {
      if (!isLarge(project, args) || !project.isAtItsPath()) return run(project, ...args);
      this.#thread ??= new Tinypool({
        filename: pathToFileURL(entryPath('bulk-thread', import.meta)).href,
        minThreads: 0,
        maxThreads: 1,
        idleTimeout: IDLE_MS,
      });
      const outcome = (await holdingTurns(this.#thread.run({ path: project.path, name, args }))) as Outcome<
        BulkResult<Name>
      >;
      this.#onDone();
      return valueOf(outcome);
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#thread?.destroy();
  }
}

// The entry point of the compute process.
import { createBirpc } from 'birpc';
import { setFlagsFromString } from 'node:v8';
import { computeTasks, type ComputeName } from './compute-tasks.ts';
import type { Job } from './job.ts';
import { outcomeOf, valueOf, type Outcome } from './outcome.ts';
import type { Supplier, Supply } from './supply.ts';

// Most code here only passes tensors about, and optimising it in full costs more than it saves. Hot loops still are.
setFlagsFromString('--invocation-count-for-turbofan=30000');

export interface ComputeCalls {
  run(callId: number, name: ComputeName, input: unknown): Promise<Outcome<unknown>>;
}

export interface OwnerCalls {
  report(callId: number, ...progress: Parameters<Job['report']>): void;
  supply(callId: number, kind: keyof Supplier, wanted: unknown): Promise<Outcome<unknown>>;
}

const owner = createBirpc<OwnerCalls, ComputeCalls>(
  {
    run: (callId, name, input) =>
      outcomeOf<unknown>(async () => {
        const task = await computeTasks[name]();
        const report: Job['report'] = (...progress) => void owner.report(callId, ...progress);
        const supply: Supply = async (kind, wanted) => valueOf(await owner.supply(callId, kind, wanted)) as never;
        return task(input as never, report, supply);
      }),
  },
  {
    post: (message) => process.send?.(message, (error: Error | null) => error && process.exit()),
    on: (listener) => process.on('message', listener),
    eventNames: ['report'],
    timeout: -1,
  },
);

process.on('disconnect', () => process.exit());
// Ctrl+C in a terminal reaches this process too, but it is for the owner to decide.
process.on('SIGINT', () => undefined);

import type { Job } from './job.ts';
import type { Supply } from './supply.ts';

/**
 * The work that runs in the compute process: anything that needs TensorFlow. Each task takes one argument, a way to
 * report progress, and a way to fetch what is too large to send at once.
 * The argument and the result must survive structured cloning.
 */
export const computeTasks = {
  device: async () => (await import('../tensor/kernels.ts')).computeDevice,
  learn: async () => (await import('./learning-task.ts')).learn,
  predict: async () => (await import('./scoring-tasks.ts')).predict,
  explain: async () => (await import('./scoring-tasks.ts')).explain,
  embed: async () => (await import('./scoring-tasks.ts')).embed,
  frames: async () => (await import('./scoring-tasks.ts')).frames,
  trainDetector: async () => (await import('./detector-tasks.ts')).trainDetector,
  findInView: async () => (await import('./detector-tasks.ts')).findInView,
  addAnchors: async () => (await import('./discovery-tasks.ts')).addAnchors,
  findNeighbours: async () => (await import('./discovery-tasks.ts')).findNeighbours,
  dropAnchors: async () => (await import('./discovery-tasks.ts')).dropAnchors,
  experiment: async () => (await import('./experiment-task.ts')).experiment,
} satisfies Record<string, () => Promise<(input: never, report: Job['report'], supply: Supply) => unknown>>;

export type ComputeName = keyof typeof computeTasks;
type Task<Name extends ComputeName> = Awaited<ReturnType<(typeof computeTasks)[Name]>>;
export type ComputeInput<Name extends ComputeName> = Parameters<Task<Name>>[0];
export type ComputeResult<Name extends ComputeName> = Awaited<ReturnType<Task<Name>>>;

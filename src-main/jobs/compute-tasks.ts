import type { Job } from './job.ts';

/**
 * The work that runs in the compute process: anything that needs TensorFlow. Each task takes one argument and a way to
 * report progress. The argument and the result must survive structured cloning.
 */
export const computeTasks = {
  device: async () => (await import('../tensor/kernels.ts')).computeDevice,
  learnClass: async () => (await import('./recognition-tasks.ts')).learnClass,
  learnExtractor: async () => (await import('./extractor-task.ts')).learnExtractor,
  learnHeads: async () => (await import('./recognition-tasks.ts')).learnHeads,
  loadModel: async () => (await import('./recognition-tasks.ts')).loadModel,
  predict: async () => (await import('./recognition-tasks.ts')).predict,
  explain: async () => (await import('./recognition-tasks.ts')).explain,
  locate: async () => (await import('./recognition-tasks.ts')).locate,
  addAnchors: async () => (await import('./discovery-tasks.ts')).addAnchors,
  findNeighbours: async () => (await import('./discovery-tasks.ts')).findNeighbours,
  dropAnchors: async () => (await import('./discovery-tasks.ts')).dropAnchors,
  experiment: async () => (await import('./experiment-task.ts')).experiment,
} satisfies Record<string, () => Promise<(input: never, report: Job['report']) => unknown>>;

export type ComputeName = keyof typeof computeTasks;
type Task<Name extends ComputeName> = Awaited<ReturnType<(typeof computeTasks)[Name]>>;
export type ComputeInput<Name extends ComputeName> = Parameters<Task<Name>>[0];
export type ComputeResult<Name extends ComputeName> = Awaited<ReturnType<Task<Name>>>;

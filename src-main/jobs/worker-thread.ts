import { outcomeOf, type Outcome } from './outcome.ts';
import { workerTasks, type TaskName } from './worker-tasks.ts';

export default function runTask({ name, input }: { name: TaskName; input: never }): Promise<Outcome<unknown>> {
  return outcomeOf<unknown>(async () => (await workerTasks[name]())(input));
}

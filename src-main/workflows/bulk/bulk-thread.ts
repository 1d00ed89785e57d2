import { outcomeOf, type Outcome } from '../../jobs/outcome.ts';
import { Project } from '../../store/project.ts';
import { bulkTasks, type BulkName, type BulkTask } from './tasks.ts';

export default function runTask(order: { path: string; name: BulkName; args: unknown[] }): Promise<Outcome<unknown>> {
  return outcomeOf(() => {
    using project = new Project(order.path, { isChecked: true });
    return (bulkTasks[order.name] as BulkTask<unknown[], unknown>).run(project, ...order.args);
  });
}

import { extname, join } from 'node:path';

/** The file of an entry point beside a module. The build keeps its name and puts it beside every other module. */
export function entryPath(name: 'compute-process' | 'worker-thread' | 'bulk-thread', beside = import.meta): string {
  return join(beside.dirname, name + extname(beside.filename));
}

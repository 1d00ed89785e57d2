import { extname, join } from 'node:path';

/** The file of an entry point in this folder. The build keeps its name and puts it beside every other module. */
export function entryPath(name: 'compute-process' | 'worker-thread'): string {
  return join(import.meta.dirname, name + extname(import.meta.filename));
}

import envPaths from 'env-paths';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the app keeps its own files. TRIHEDRAL_HOME moves them all into one folder. */
export function appFolder(kind: 'config' | 'cache' | 'log' | 'projects'): string {
  if (process.env.TRIHEDRAL_HOME) return join(process.env.TRIHEDRAL_HOME, kind);
  return kind === 'projects' ? join(homedir(), 'Trihedral') : envPaths('trihedral', { suffix: '' })[kind];
}

// What the file system says of a file's state, which costs nothing to ask. Both are undefined where there is no file.
import { statSync, type Stats } from 'node:fs';

function statsOf(path: string): Stats | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

/** Changes when the file is written, and stays when it is moved. */
export function stampOf(path: string): string | undefined {
  const stats = statsOf(path);
  return stats && `${stats.size} ${stats.mtimeMs}`;
}

/** Changes with anything at all that is done to the file, so what was read from it may be kept under this. */
export function identityOf(path: string): string | undefined {
  const stats = statsOf(path);
  return stats && [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(' ');
}

// What the file system says of the state of a scene's files, which costs little to ask. Each is undefined where it is gone.
import { DISK, isIn, statsOf } from './products/files.ts';
import { bundleAt, filesOfScene } from './products/layout.ts';

function stateOf(paths: string[], fields: ('dev' | 'ino' | 'size' | 'mtimeMs' | 'ctimeMs')[]): string | undefined {
  const states = paths.map(statsOf).map((stats) => fields.map((field) => stats?.[field]).join(' '));
  return states.length > 0 ? states.join() : undefined;
}

/** Changes when the scene is written, and stays when it is moved or when a GIS saves its statistics beside it. */
export function stampOf(path: string): string | undefined {
  const paths = filesOfScene(path, DISK).filter((file, index) => index === 0 || !file.endsWith('.aux.xml'));
  return stateOf(paths, ['size', 'mtimeMs']);
}

export const stampsOf = (paths: string[]): (string | undefined)[] => paths.map(stampOf);

/** Changes with anything at all that is done to the scene's files, so what was read from them may be kept under this. */
export function identityOf(path: string): string | undefined {
  return stateOf(filesOfScene(path, DISK), ['dev', 'ino', 'size', 'mtimeMs', 'ctimeMs']);
}

/** Of the files that hold its pixels. It can be kept in a project, since it does not change when a disk is mounted again. */
export function fileStateOf(path: string): string | undefined {
  const bundle = bundleAt(path, DISK);
  if (!bundle && !isIn(DISK, path)) return undefined;
  const paths = bundle ? [bundle.header, ...bundle.images] : [path];
  // An editor may put the time of writing back, but not the time of the last change of any kind.
  return `${stateOf(paths, ['size', 'mtimeMs'])};${stateOf(paths, ['ctimeMs'])}`;
}

/** Of two results of `fileStateOf`. A new name or new permissions do not count. */
export const wasWritten = (earlier: string, later: string): boolean => earlier.split(';')[0] !== later.split(';')[0];

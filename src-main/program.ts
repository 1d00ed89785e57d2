import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join, relative } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { digest } from './digest.ts';

export const RELEASE = manifest.version;

export const programFolder = dirname(findPackageJSON(import.meta.url) ?? '');

/** An installer's copy has no set-up, and so neither the `trihedral` command nor the variables that set-up reads. */
export const isFromInstaller = (): boolean => !existsSync(join(programFolder, 'build', 'trihedral.js'));

/** Changes with any edit of the program. This file's folder holds all its code, both in the source and in the build. */
export function programDigest(): string {
  const files = readdirSync(import.meta.dirname, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.[jt]s$/.test(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
  const pieces = files.flatMap((file) => [relative(import.meta.dirname, file), readFileSync(file)]);
  return digest(JSON.stringify(manifest), ...pieces);
}

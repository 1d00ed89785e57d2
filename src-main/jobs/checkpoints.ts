// Where a long training stands, kept in the user's cache so that it survives a crash, a cancel or a restart.
import { decode, encode } from 'cbor-x';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { appFolder } from '../home.ts';

/** A training that has not been taken up again for this long was given up. */
const KEPT_MS = 30 * 24 * 3600 * 1000;

export interface Checkpoint {
  /** The method's own record. */
  state: unknown;
  /** The time spent on it so far. */
  seconds: number;
}

const root = (): string => join(appFolder('cache'), 'checkpoints');
const pathOf = (key: string): string => join(root(), key, 'checkpoint.cbor');

export function readCheckpoint(key: string): Checkpoint | undefined {
  return existsSync(pathOf(key)) ? (decode(readFileSync(pathOf(key))) as Checkpoint) : undefined;
}

/** Only its owner can read it, since it was learned from their imagery. */
export function writeCheckpoint(key: string, checkpoint: Checkpoint): void {
  mkdirSync(join(root(), key), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(pathOf(key), encode(checkpoint));
}

/** Deletes this one, and any that were given up. */
export function discardCheckpoint(key: string): void {
  for (const name of existsSync(root()) ? readdirSync(root()) : []) {
    const folder = join(root(), name);
    if (name === key || statSync(folder).mtimeMs < Date.now() - KEPT_MS)
      rmSync(folder, { recursive: true, force: true });
  }
}

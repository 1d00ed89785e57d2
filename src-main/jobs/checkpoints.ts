// Where a long training stands, kept in the user's cache so that it survives a crash, a cancel or a restart.
import { decode, encode } from 'cbor-x';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ifIntact, withChecksum } from '../checksum.ts';
import { userMessageOf } from '../errors.ts';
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
  const bytes = existsSync(pathOf(key)) ? ifIntact(readFileSync(pathOf(key))) : undefined;
  return bytes && (decode(bytes) as Checkpoint);
}

/** Only its owner can read it, since it was learned from their imagery. */
export function writeCheckpoint(key: string, checkpoint: Checkpoint): void {
  try {
    mkdirSync(join(root(), key), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(pathOf(key), withChecksum(encode(checkpoint)));
  } catch (error) {
    // A full or read-only cache costs only the chance to resume.
    if (userMessageOf(error) === undefined) throw error;
  }
}

/** Deletes this one, and any that were given up. */
export function discardCheckpoint(key: string): void {
  for (const name of existsSync(root()) ? readdirSync(root()) : []) {
    const folder = join(root(), name);
    if (name === key || statSync(folder).mtimeMs < Date.now() - KEPT_MS)
      rmSync(folder, { recursive: true, force: true });
  }
}

import { createHash } from 'node:crypto';

export const DIGEST_LENGTH = 32;

/** 128 bits of SHA-256, in hexadecimal. Digests are stored in projects and model files, so this must not change. */
export function digest(...pieces: (string | NodeJS.ArrayBufferView)[]): string {
  const hash = createHash('sha256');
  for (const piece of pieces) hash.update(piece);
  return hash.digest('hex').slice(0, DIGEST_LENGTH);
}

import { open } from 'node:fs/promises';
import { digest } from '../digest.ts';
import type { Pixels } from './pixels.ts';

const SAMPLE_BYTES = 64 * 1024;
const SAMPLE_COUNT = 16;

/** A file up to this size is read whole, so that no edit to it goes unseen. */
const WHOLE_BYTES = 16 * 2 ** 20;

/** Knows a scene under any name, from its size and pieces spread through it, so that a huge file costs no more. */
export async function fileFingerprint(path: string): Promise<string> {
  await using file = await open(path);
  const { size } = await file.stat();
  const stride = size <= WHOLE_BYTES ? SAMPLE_BYTES : Math.ceil((size - SAMPLE_BYTES) / (SAMPLE_COUNT - 1));
  const pieces: Uint8Array[] = [];
  for (let position = 0; position < size; position += stride) {
    const { buffer, bytesRead } = await file.read({ buffer: new Uint8Array(SAMPLE_BYTES), position });
    pieces.push(buffer.subarray(0, bytesRead));
  }
  return digest(`${size}:`, ...pieces);
}

/** A chip is known by its pixels, whatever file they came in. */
export function pixelsHash({ width, height, values, imaginary }: Pixels): string {
  return digest(`${width}x${height}:`, values, imaginary ?? '');
}

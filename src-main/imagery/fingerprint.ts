import { open } from 'node:fs/promises';
import { digest } from '../digest.ts';
import type { Pixels } from './pixels.ts';
import { DISK, type Files, isIn } from './products/files.ts';
import { findProduct } from './products/find.ts';
import { bundleAt } from './products/layout.ts';

const SAMPLE_BYTES = 64 * 1024;
const SAMPLE_COUNT = 16;

/** A file up to this size is read whole, so that no edit to it goes unseen. */
const WHOLE_BYTES = 16 * 2 ** 20;

/** From a file's size and pieces spread through it, so that a huge file costs no more. */
async function sampled(path: string): Promise<string> {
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

/** A zip's members can be read only from their start. */
async function startOf(files: Files, path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of (await files.stream(path)) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((length += chunk.length) >= WHOLE_BYTES) break;
  }
  return Buffer.concat(chunks, Math.min(length, WHOLE_BYTES));
}

/**
 * Knows a scene under any name. A product of several images is known by its header and its first image, and so is the same
 * in a zip as unpacked. Sidecars do not count: mending one leaves the pixels, and the labels on them, as they were.
 */
export async function fileFingerprint(path: string): Promise<string> {
  // What is no longer a product is still a file, though another one.
  const found = await findProduct(path).catch(() => undefined);
  if (!found) return sampled(path);
  const { files, main } = found;
  try {
    const bundle = bundleAt(main, files);
    if (!bundle) return await sampled(isIn(DISK, path) ? path : main);
    const parts = [];
    for (const part of [bundle.header, ...bundle.images.slice(0, 1)])
      parts.push(`${files.sizeOf(part)}:`, await startOf(files, part));
    return digest(...parts);
  } finally {
    files.close();
  }
}

/** A chip is known by its pixels, whatever file they came in. */
export function pixelsHash({ width, height, values, imaginary }: Pixels): string {
  return digest(`${width}x${height}:`, values, imaginary ?? '');
}

import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { digest } from '../digest.ts';
import type { Pixels } from './pixels.ts';
import { DISK, type Files, isIn } from './products/files.ts';
import { findProduct } from './products/find.ts';
import { bundleAt } from './products/layout.ts';
import { fileStateOf } from './stamp.ts';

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
 * Reads a scene's one file, or the header and images of a product of several. Sidecars do not count: mending one leaves the
 * pixels, and the labels on them, as they were.
 */
async function readScene(
  path: string,
  ofFile: (path: string) => Promise<string>,
  ofProduct: (files: Files, parts: string[]) => Promise<string>,
): Promise<string> {
  // What is no longer a product is still a file, though another one.
  const found = await findProduct(path).catch(() => undefined);
  if (!found) return ofFile(path);
  const { files, main } = found;
  try {
    const bundle = bundleAt(main, files);
    return await (bundle
      ? ofProduct(files, [bundle.header, ...bundle.images])
      : ofFile(isIn(DISK, path) ? path : main));
  } finally {
    files.close();
  }
}

/** By its header and its first image, so that it is the same in a zip as unpacked. */
async function sampledProduct(files: Files, parts: string[]): Promise<string> {
  const pieces = [];
  for (const part of parts.slice(0, 2)) pieces.push(`${files.sizeOf(part)}:`, await startOf(files, part));
  return digest(...pieces);
}

/** Knows a scene under any name. */
export const fileFingerprint = (path: string): Promise<string> => readScene(path, sampled, sampledProduct);

/** CRC-32, which is as quick as any disk. It has only to tell an edit, and not to withstand a forger. */
async function checksumOf(stream: Readable, signal?: AbortSignal): Promise<string> {
  let [length, checksum] = [0, 0];
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    signal?.throwIfAborted();
    length += chunk.length;
    checksum = crc32(chunk, checksum);
  }
  return `${length}:${checksum};`;
}

const isSampledWhole = (path: string): boolean => (DISK.sizeOf(path) ?? Infinity) <= WHOLE_BYTES;

/** Covers every byte that the fingerprint passes over. Where it passes over none, the two are the same. */
export function fileChecksum(path: string, signal?: AbortSignal): Promise<string> {
  const ofFile = async (file: string): Promise<string> =>
    isSampledWhole(file)
      ? sampled(file)
      : digest(await sampled(file), await checksumOf(createReadStream(file, { highWaterMark: 2 ** 20 }), signal));
  return readScene(path, ofFile, async (files, parts) => {
    const pieces = [];
    for (const part of parts) pieces.push(await checksumOf(await files.stream(part), signal));
    return digest(await sampledProduct(files, parts), ...pieces);
  });
}

export interface Identity {
  fingerprint: string;
  /** Null until the scene has been read whole. */
  checksum: string | null;
  /** What `fileStateOf` gave when its file was last known to be this scene. */
  fileState: string | null;
}

/** As much as can be had quickly. */
export async function identify(path: string): Promise<Identity> {
  const fileState = fileStateOf(path) ?? null;
  let isWhole = false;
  const fingerprint = await readScene(
    path,
    (file) => ((isWhole = isSampledWhole(file)), sampled(file)),
    sampledProduct,
  );
  return { fingerprint, checksum: isWhole ? fingerprint : null, fileState };
}

/** A chip is known by its pixels, whatever file they came in. */
export function pixelsHash({ width, height, values, imaginary }: Pixels): string {
  return digest(`${width}x${height}:`, values, imaginary ?? '');
}

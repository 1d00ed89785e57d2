// For stored bytes that no hash of their own names.
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

export function withChecksum({ buffer, byteOffset, byteLength }: NodeJS.ArrayBufferView): Buffer {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(bytes));
  return Buffer.concat([bytes, checksum]);
}

/** What `withChecksum` was given, unless it has changed. */
export function ifIntact(stored?: Buffer): Buffer | undefined {
  if (!stored || stored.length <= CHECKSUM_BYTES) return undefined;
  const bytes = stored.subarray(0, -CHECKSUM_BYTES);
  return crc32(bytes) === stored.readUInt32BE(bytes.length) ? bytes : undefined;
}

import { legacyHookDecode } from '@exodus/bytes/encoding.js';

/** A declaration that can be read a byte at a time is not in UTF-16, whatever it says. */
const DECLARED_ENCODING = /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?16)([^"']+)/i;

/** Text in the encoding that its byte order mark or its XML declaration names, and otherwise in UTF-8. */
export function decodeText(bytes: Buffer): string {
  return legacyHookDecode(bytes, DECLARED_ENCODING.exec(bytes.toString('latin1', 0, 200))?.[1]);
}

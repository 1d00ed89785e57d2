// CBOR from outside. The library allocates whatever length an array declares, and has tags that repeat data without limit.
import { decode } from 'cbor-x';

const MAJOR = { bytes: 2, text: 3, array: 4, map: 5, tag: 6 };
const TYPED_ARRAY_TAGS = { first: 64, last: 87 };

/** Arguments up to this lie in an item's first byte. The next four values say that 1, 2, 4 or 8 bytes follow. */
const MAX_INLINE_ARGUMENT = 23;

const MAX_DEPTH = 16;

/** Far above the hashes of a model's chips. Its weights are typed arrays, which count as one item each. */
const MAX_ITEMS = 4_000_000;

function checkStructure(bytes: Uint8Array): void {
  let [at, itemCount] = [0, 0];
  const skipItem = (depth: number): void => {
    if (at >= bytes.length || depth > MAX_DEPTH || ++itemCount > MAX_ITEMS) throw new RangeError('Too much CBOR');
    const [major, code] = [bytes[at] >> 5, bytes[at++] & 31];
    const following = code > MAX_INLINE_ARGUMENT ? 2 ** (code - MAX_INLINE_ARGUMENT - 1) : 0;
    const argument = following
      ? bytes.subarray(at, (at += following)).reduce((high, low) => 256 * high + low, 0)
      : code;
    const isForeignTag = major === MAJOR.tag && (argument < TYPED_ARRAY_TAGS.first || argument > TYPED_ARRAY_TAGS.last);
    if (following > 8 || isForeignTag) throw new RangeError('Unusual CBOR');
    if (major === MAJOR.bytes || major === MAJOR.text) at += argument;
    const children = { [MAJOR.array]: argument, [MAJOR.map]: 2 * argument, [MAJOR.tag]: 1 }[major] ?? 0;
    for (let child = 0; child < children; child++) skipItem(depth + 1);
  };
  skipItem(0);
  if (at !== bytes.length) throw new RangeError('The CBOR has the wrong length');
}

/** `every` takes ten times as long, and a model has millions. */
function areFinite(values: Float32Array | Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

function isFiniteThroughout(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (value instanceof Float32Array || value instanceof Float64Array) return areFinite(value);
  return ArrayBuffer.isView(value) || typeof value !== 'object' || Object.values(value ?? {}).every(isFiniteThroughout);
}

/** Throws on anything but finite numbers, text, arrays, objects and typed arrays. */
export function decodePlain(bytes: Uint8Array): unknown {
  checkStructure(bytes);
  const value: unknown = decode(bytes);
  if (!isFiniteThroughout(value)) throw new RangeError('A number is not finite');
  return value;
}

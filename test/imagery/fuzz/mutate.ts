// Damage that reaches deep into a parser: it aims at lengths, counts and offsets more often than chance would.
import { crc32 } from 'node:zlib';

const WORDS = [0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0xffff, 0x10000, 1_000_000, 0x7fffffff, 0xffffffff];
const NUMERALS = ['0', '-1', '1e999', '99999999999', '1e-320', 'NaN', '', '0.5', 'null', '[]', '{}', '"x"'];

/** A PNG's decoder would otherwise stop at the first wrong checksum. */
function withSoundChecksums(png: Buffer) {
  for (
    let at = 8, end;
    at + 12 <= png.length && (end = at + 8 + png.readUInt32BE(at)) + 4 <= png.length;
    at = end + 4
  ) {
    png.writeUInt32BE(crc32(png.subarray(at + 4, end)), end);
  }
  return png;
}

export function mutated(original: Buffer, random: () => number) {
  const below = (limit) => Math.floor(random() * limit);
  const oneOf = (choices) => choices[below(choices.length)];
  const spliced = (bytes, at, length, piece) =>
    Buffer.concat([bytes.subarray(0, at), piece, bytes.subarray(at + length)]);
  const numeralIn = (bytes) => oneOf([...bytes.toString('latin1').matchAll(/\d+/g)]) ?? { 0: '', index: 0 };
  const edits = [
    (bytes, at) => spliced(bytes, at, 1, Buffer.of(below(256))),
    (bytes, at) => spliced(bytes, at, 1, Buffer.of(bytes[at] ^ (1 << below(8)))),
    (bytes, at) => {
      const word = Buffer.from(Uint32Array.of(oneOf(WORDS)).buffer, 0, oneOf([2, 4]));
      return spliced(bytes, at, word.length, random() < 0.5 ? word : word.reverse());
    },
    (bytes) => {
      const { 0: digits, index } = numeralIn(bytes);
      const from = below(digits.length);
      return spliced(bytes, index + from, digits.length - from, Buffer.alloc(digits.length - from, oneOf('09')));
    },
    (bytes) => {
      const { 0: digits, index } = numeralIn(bytes);
      return spliced(bytes, index, digits.length, Buffer.from(oneOf(NUMERALS)));
    },
    (bytes, at) =>
      spliced(bytes, at, oneOf([0, 8, bytes.length]), bytes.subarray(below(bytes.length)).subarray(0, below(64))),
  ];
  let bytes = original;
  for (let count = 1 + below(3); count > 0; count--) bytes = oneOf(edits)(bytes, below(bytes.length));
  return original.includes('PNG', 1) ? withSoundChecksums(bytes) : bytes;
}

// MAT-file level 5, which MATLAB 5 to 7 write: tagged elements, of which each variable may be deflated on its own.
import { constants, inflateSync } from 'node:zlib';
import { UserError } from '../../../errors.ts';
import { arrayReader } from '../array.ts';
import { checkReaches, type ImageFile } from '../file.ts';
import { checkMemory } from '../limits.ts';
import { bytesOf, type SampleType } from '../samples.ts';
import type { ReadChannels, StoredImage } from '../stored-image.ts';
import { imageOf, MAX_DEPTH, MAX_VARIABLES, type Variable } from './variables.ts';

const HEADER_BYTES = 128;
const ELEMENT = { matrix: 14, compressed: 15 };
const CLASS = { struct: 2, char: 4, double: 6, uint64: 15 };
const FLAG = { logical: 0x200, complex: 0x800 };

/** By element type. MATLAB stores numbers in the smallest type that holds them, and 16 to 18 are text. */
const SAMPLE_TYPES: Partial<Record<number, SampleType>> = {
  1: 'i1',
  2: 'u1',
  3: 'i2',
  4: 'u2',
  5: 'i4',
  6: 'u4',
  7: 'f4',
  9: 'f8',
  12: 'i8',
  13: 'u8',
  16: 'u1',
  17: 'u2',
  18: 'u4',
};

/** This much of a deflated variable holds its name and shape. */
const PREFIX_BYTES = 1024;

interface Element {
  type: number;
  offset: number;
  length: number;
  next: number;
}

/** A deflated variable as if it were a file. All of it is inflated only when a read goes past its start. */
function inflated(
  file: ImageFile,
  { offset, length }: Element,
  bigEndian: boolean,
  reserve: (bytes: number) => void,
): ImageFile {
  let bytes = inflateSync(file.read(offset, Math.min(length, PREFIX_BYTES)), { finishFlush: constants.Z_SYNC_FLUSH });
  const size = 8 + (bigEndian ? bytes.readUInt32BE(4) : bytes.readUInt32LE(4));
  // A small file of many variables that each inflate a thousandfold would otherwise fill the memory.
  reserve(bytes.length);
  const read = (start: number, count: number): Buffer => {
    checkReaches({ size }, start + count);
    if (start + count > bytes.length) {
      reserve(size - bytes.length);
      bytes = inflateSync(file.read(offset, length), { maxOutputLength: size + 8, chunkSize: size + 64 });
      checkReaches({ size: bytes.length }, size);
    }
    return bytes.subarray(start, start + count);
  };
  return { ...file, size, read, readInto: (target, start) => target.set(read(start, target.length)) };
}

class Parser {
  readonly #source: ImageFile;
  readonly #bigEndian: boolean;

  constructor(source: ImageFile, bigEndian: boolean) {
    this.#source = source;
    this.#bigEndian = bigEndian;
  }

  #word(offset: number): number {
    const bytes = this.#source.read(offset, 4);
    return this.#bigEndian ? bytes.readUInt32BE() : bytes.readUInt32LE();
  }

  #text(offset: number, length: number): string {
    return this.#source.read(offset, length).toString('latin1').split('\0')[0];
  }

  element(at: number): Element {
    const tag = this.#word(at);
    // Up to four bytes share a word with their type and length.
    if (tag >>> 16) return { type: tag & 0xffff, offset: at + 4, length: tag >>> 16, next: at + 8 };
    const length = this.#word(at + 4);
    checkReaches(this.#source, at + 8 + length);
    return {
      type: tag,
      offset: at + 8,
      length,
      next: at + 8 + (tag === ELEMENT.compressed ? length : Math.ceil(length / 8) * 8),
    };
  }

  #reader(part: Element, shape: number[]): ReadChannels {
    const type = SAMPLE_TYPES[part.type];
    if (!type || part.length < shape.reduce((product, side) => product * side, bytesOf(type))) {
      throw new UserError(
        `damaged: a variable declares ${shape.join(' x ')} values, but holds too little data for that size`,
      );
    }
    const data = { file: this.#source, offset: part.offset, bigEndian: this.#bigEndian };
    return arrayReader({ shape, columnMajor: true, type, complex: false, data });
  }

  /** The numeric and character arrays in a matrix element. `path` names it where it is a field of a struct. */
  *variables(matrix: Element, path: string[] = []): Generator<Variable> {
    if (matrix.type !== ELEMENT.matrix || matrix.length === 0 || path.length > MAX_DEPTH) return;
    const flags = this.element(matrix.offset);
    const kind = this.#word(flags.offset) & 0xff;
    if (kind !== CLASS.struct && kind !== CLASS.char && (kind < CLASS.double || kind > CLASS.uint64)) return;
    const sides = this.element(flags.next);
    const shape = Array.from({ length: Math.min(sides.length / 4, 32) }, (_, axis) =>
      this.#word(sides.offset + 4 * axis),
    );
    const ownName = this.element(sides.next);
    const names = path.length > 0 ? path : [this.#text(ownName.offset, ownName.length)];
    // The nameless variable holds MATLAB's own record of objects.
    if (shape.includes(0) || names[0] === '') return;
    const first = this.element(ownName.next);

    if (kind === CLASS.struct) {
      const [nameLength, fields] = [this.#word(first.offset), this.element(first.next)];
      const fieldCount = Math.min(fields.length / nameLength, MAX_VARIABLES);
      for (let index = 0, at = fields.next; index < fieldCount; index++) {
        const field = this.element(at);
        yield* this.variables(field, [...names, this.#text(fields.offset + index * nameLength, nameLength)]);
        at = field.next;
      }
    } else if (kind !== CLASS.char || shape[0] === 1) {
      const complex = (this.#word(flags.offset) & FLAG.complex) !== 0;
      const isTextOrMask = kind === CLASS.char || (this.#word(flags.offset) & FLAG.logical) !== 0;
      const read: Variable['read'] = async (band, region, step) => {
        const parts = complex ? [first, this.element(first.next)] : [first];
        const readers = parts.map((part) => this.#reader(part, shape));
        return (await Promise.all(readers.map(async (reader) => reader([band], region, step)))).flat();
      };
      yield { name: names.join('.'), shape, complex, isTextOrMask, read };
    }
  }
}

export async function open(file: ImageFile): Promise<StoredImage> {
  const bigEndian = file.read(HEADER_BYTES - 2, 2).toString() === 'MI';
  const parser = new Parser(file, bigEndian);
  const variables: Variable[] = [];
  let inflatedBytes = 0;
  const reserve = (bytes: number): void => checkMemory((inflatedBytes += bytes), 'its compressed data, once inflated,');
  for (let at = HEADER_BYTES, count = 0; at < file.size && count < MAX_VARIABLES; count++) {
    const element = parser.element(at);
    const inner =
      element.type === ELEMENT.compressed && new Parser(inflated(file, element, bigEndian, reserve), bigEndian);
    variables.push(
      ...(inner ? inner.variables(inner.element(0)) : parser.variables(element)).take(MAX_VARIABLES - variables.length),
    );
    at = element.next;
  }
  return imageOf(variables);
}

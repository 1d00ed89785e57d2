import { UserError } from '../../errors.ts';
import { arrayReader, axesOf } from './array.ts';
import type { ImageFile } from './file.ts';
import { describeType, isSampleType, isSigned } from './samples.ts';
import { bandsNamed, complexPartsOf, numbered, type StoredImage } from './stored-image.ts';

const VERSION_AT = 6;
const LENGTH_AT = 8;

/** NumPy's own limit. */
const MAX_HEADER_BYTES = 10_000;

/** NumPy has no complex integers, so they are saved as records of a real and an imaginary field. */
function elementOf(header: string): { order?: string; type: string; complex: boolean } {
  const record = /descr['"]:\s*\[\('(\w+)', '([<>|])([a-z]\d+)'\), \('(\w+)', '\2\3'\)\]/.exec(header);
  if (record && complexPartsOf([record[1], record[4]])?.[0] === 0) {
    return { order: record[2], type: record[3], complex: true };
  }
  const [, order, kind, size] = /descr['"]:\s*['"]([<>|=]?)([a-z])(\d+)['"]/.exec(header) ?? [];
  const complex = kind === 'c';
  return { order, complex, type: complex ? `f${Number(size) / 2}` : kind === 'b' ? 'u1' : `${kind}${size}` };
}

export function open(file: ImageFile): StoredImage {
  const lengthBytes = file.read(VERSION_AT, 1)[0] === 1 ? 2 : 4;
  const headerLength = file.read(LENGTH_AT, lengthBytes).readUIntLE(0, lengthBytes);
  if (headerLength > MAX_HEADER_BYTES) throw new UserError(`damaged: it declares a header of ${headerLength} bytes`);
  // The header is a Python dictionary.
  const header = file.read(LENGTH_AT + lengthBytes, headerLength).toString('latin1');
  const { order, type, complex } = elementOf(header);
  if (!isSampleType(type)) throw new UserError('the NumPy array does not hold plain numbers');
  const shape = (/shape['"]:\s*\(([^)]*)\)/.exec(header)?.[1].match(/-?\d+/g) ?? []).map(Number);

  const offset = LENGTH_AT + lengthBytes + headerLength;
  const columnMajor = /fortran_order['"]:\s*True/.test(header);
  const data = { file, offset, bigEndian: order === '>' };
  const { width, height, bandCount } = axesOf(shape);
  const comment = /\} # (\w+): (.*)/.exec(header);
  return {
    format: 'npy',
    width,
    height,
    block: columnMajor ? { width: 1, height } : undefined,
    bands: bandsNamed(numbered(bandCount), complex),
    signed: isSigned(type),
    tags: comment ? { [comment[1]]: comment[2] } : undefined,
    metadata: { Samples: describeType(type) },
    read: arrayReader({ shape, columnMajor, type, complex, data }),
  };
}

// From a decompressed block to its samples. geotiff's predictors are wrong for big-endian and 64-bit samples.
import { UserError } from '../../../errors.ts';
import { bytesOf, isSampleType, type Numbers, numbersOf, type SampleType, samplesFor } from '../samples.ts';

export interface Packing {
  type: SampleType;
  bigEndian: boolean;
  predictor: number;
  /** Of one TIFF sample, which holds both parts of a complex number. */
  bits: number;
  samplesPerPixel: number;
  samplesPerRow: number;
}

const HORIZONTAL = 2;
const FLOATING_POINT = 3;

export const rowBytesOf = ({ bits, samplesPerRow }: Packing): number => Math.ceil((bits * samplesPerRow) / 8);

function accumulateRows(values: Uint8Array | Uint16Array | Uint32Array, rowLength: number, stride: number): void {
  for (let start = 0; start < values.length; start += rowLength) {
    for (let i = start + stride; i < start + rowLength; i++) values[i] += values[i - stride];
  }
}

function undoDifferences(bytes: Uint8Array, { bits, bigEndian, samplesPerPixel, samplesPerRow }: Packing): void {
  const word = `u${bits / 8}`;
  if (!isSampleType(word)) throw new UserError(`a TIFF predictor on ${bits}-bit samples is not supported`);
  if (word !== 'u8') {
    accumulateRows(numbersOf(bytes, word, bigEndian) as Uint32Array, samplesPerRow, samplesPerPixel);
    return;
  }
  if (bigEndian) Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).swap64();
  const words = new BigUint64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);
  for (let i = 0; i < words.length; i++)
    if (i % samplesPerRow >= samplesPerPixel) words[i] += words[i - samplesPerPixel];
}

/** Each row holds the differences of its most significant bytes first, whatever the file's byte order. */
function undoBytePlanes(bytes: Uint8Array, { bits, samplesPerPixel, samplesPerRow }: Packing): void {
  const size = bits / 8;
  const planes = new Uint8Array(samplesPerRow * size);
  accumulateRows(bytes, planes.length, samplesPerPixel);
  for (let start = 0; start < bytes.length; start += planes.length) {
    planes.set(bytes.subarray(start, start + planes.length));
    for (let byte = 0; byte < size; byte++) {
      const from = (size - 1 - byte) * samplesPerRow;
      for (let i = 0; i < samplesPerRow; i++) bytes[start + i * size + byte] = planes[from + i];
    }
  }
}

/** Samples of under 16 bits run on from byte to byte, and each row starts a new byte. */
function unpackBits(bytes: Uint8Array, packing: Packing): Numbers {
  const { type, bits, samplesPerRow } = packing;
  const rowBytes = rowBytesOf(packing);
  const samples = samplesFor(type, (bytes.length / rowBytes) * samplesPerRow);
  for (let i = 0; i < samples.length; i++) {
    const bit = (i % samplesPerRow) * bits;
    const at = Math.floor(i / samplesPerRow) * rowBytes + (bit >> 3);
    const window = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    samples[i] = (window >> (24 - (bit & 7) - bits)) & ((1 << bits) - 1);
  }
  return samples;
}

/** `rows` holds whole rows, and is overwritten. */
export function unpack(rows: Uint8Array, packing: Packing): Numbers {
  const { type, bits, predictor, bigEndian } = packing;
  if (bits % (8 * bytesOf(type)) !== 0) return unpackBits(rows, packing);
  const bytes = rows.byteOffset % 8 === 0 ? rows : new Uint8Array(rows);
  if (predictor === HORIZONTAL) undoDifferences(bytes, packing);
  else if (predictor === FLOATING_POINT) undoBytePlanes(bytes, packing);
  else if (predictor > FLOATING_POINT) throw new UserError(`TIFF predictor ${predictor} is not supported`);
  else return numbersOf(bytes, type, bigEndian);
  return numbersOf(bytes, type);
}

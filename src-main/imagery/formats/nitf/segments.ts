// The container, NITF 2.1 (MIL-STD-2500C): fields of fixed width, some of which are present only after others.
import { UserError } from '../../../errors.ts';
import { checkReaches, type ImageFile } from '../file.ts';

export interface SegmentBand {
  /** Such as `R`, `I` or `Q`, or blank. */
  role: string;
  lookupTables: Uint8Array[];
}

export interface ImageSegment {
  title: string;
  source: string;
  width: number;
  height: number;
  /** PVTYPE: `INT`, `SI`, `R` or `C`. */
  valueType: string;
  bits: number;
  /** ICORDS and IGEOLO. */
  cornerSystem: string;
  corners: string;
  compression: string;
  bands: SegmentBand[];
  /** IMODE: bands are interleaved by block, pixel or row, or are in sequence. */
  mode: string;
  block: { width: number; height: number };
  blocksAcross: number;
  blocksDown: number;
  /** Rows down from the segment that this one is attached to. */
  rowOffset: number;
  offset: number;
  length: number;
}

const SECURITY_BYTES = 167;
const HEADER_LENGTH_AT = 354;

/** The digits in the lengths of subheader and data. A reserved kind lies between graphics and text. */
const LENGTH_DIGITS = { image: [6, 10], graphic: [4, 6], reserved: [0, 0], text: [4, 5], extension: [4, 9] };

/** Real SICD and SIDD descriptions take well under 1 MiB. */
const MAX_XML_BYTES = 2 ** 23;

class Fields {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  bytes(length: number): Buffer {
    if (this.#at + length > this.#bytes.length) throw new UserError('damaged: a NITF header ends early');
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  text(length: number): string {
    return this.bytes(length).toString('latin1').trim();
  }

  /** Reads the field that the standard calls `name`. */
  number(length: number, name: string): number {
    const text = this.text(length);
    if (!/^\d+$/.test(text)) throw new UserError(`damaged: the NITF field ${name} is not a number`);
    return Number(text);
  }

  skip(length: number): this {
    this.bytes(length);
    return this;
  }
}

function readBand(fields: Fields): SegmentBand {
  const [representation, category] = [fields.text(2), fields.text(6)];
  const tableCount = fields.skip(4).number(1, 'NLUTS');
  const tableLength = tableCount && fields.number(5, 'NELUT');
  const lookupTables = Array.from({ length: tableCount }, () => fields.bytes(tableLength));
  return { role: /^[A-Z]+$/.test(category) ? category : representation.replace(/^(M|LU)$/, ''), lookupTables };
}

function readImageHeader(fields: Fields): Omit<ImageSegment, 'offset' | 'length'> {
  const title = fields.skip(2 + 10 + 14 + 17).text(80);
  const source = fields.skip(SECURITY_BYTES + 1).text(42);
  const [height, width, valueType] = [fields.number(8, 'NROWS'), fields.number(8, 'NCOLS'), fields.text(3)];
  const cornerSystem = fields.skip(8 + 8 + 2 + 1).text(1);
  const corners = cornerSystem && fields.bytes(60).toString('latin1');
  const compression = fields.skip(80 * fields.number(1, 'NICOM')).text(2);
  if (!compression.startsWith('N')) fields.skip(4);
  const bands = Array.from({ length: fields.number(1, 'NBANDS') || fields.number(5, 'XBANDS') }, () =>
    readBand(fields),
  );
  const mode = fields.skip(1).text(1);
  const [blocksAcross, blocksDown] = [fields.number(4, 'NBPR'), fields.number(4, 'NBPC')];
  // Zero stands for a block as large as the image, where that needs more than four digits.
  const block = { width: fields.number(4, 'NPPBH') || width, height: fields.number(4, 'NPPBV') || height };
  const bits = fields.number(2, 'NBPP');
  const rowOffset = Number(fields.skip(3 + 3).text(5));
  const layout = { width, height, valueType, bits, compression, bands, mode, block, blocksAcross, blocksDown };
  return { title, source, cornerSystem, corners, rowOffset, ...layout };
}

/** The image segments, and the first XML extension of each kind. A SIDD may carry that of the SICD that it was made from. */
export function readSegments(file: ImageFile): { images: ImageSegment[]; sicdXml?: string; siddXml?: string } {
  const version = file.read(0, 9).toString('latin1');
  if (version !== 'NITF02.10' && version !== 'NSIF01.00') throw new UserError('of NITF, only version 2.1 is supported');
  let end = new Fields(file.read(HEADER_LENGTH_AT, 6)).number(6, 'HL');
  const fields = new Fields(file.read(0, end)).skip(HEADER_LENGTH_AT + 6);
  const segments = Object.entries(LENGTH_DIGITS).flatMap(([kind, [headerDigits, dataDigits]]) =>
    Array.from({ length: fields.number(3, `for the ${kind} count`) }, () => {
      const headerLength = fields.number(headerDigits, `for a ${kind} header's length`);
      const length = fields.number(dataDigits, `for a ${kind} segment's length`);
      end += headerLength + length;
      return { kind, headerLength, offset: end - length, length };
    }),
  );
  checkReaches(file, end);

  const images = segments
    .filter(({ kind }) => kind === 'image')
    .map(({ headerLength, offset, length }) => ({
      ...readImageHeader(new Fields(file.read(offset - headerLength, headerLength))),
      offset,
      length,
    }));
  const xmlOf = (root: RegExp): string | undefined => {
    const found = segments.find(
      ({ kind, offset, length }) =>
        kind === 'extension' && root.test(file.read(offset, Math.min(length, 1024)).toString()),
    );
    if (found && found.length > MAX_XML_BYTES) throw new UserError('too large: its XML is over 8 MiB');
    return found && file.read(found.offset, found.length).toString();
  };
  return { images, sicdXml: xmlOf(/<(\w+:)?SICD[\s>]/), siddXml: xmlOf(/<(\w+:)?SIDD[\s>]/) };
}

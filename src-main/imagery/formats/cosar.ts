// TerraSAR-X's complex format: big-endian rows of 32-bit items, of which the first four rows and two columns are notes.
import { UserError } from '../../errors.ts';
import { blockReader } from './blocks.ts';
import { checkReaches, type ImageFile } from './file.ts';
import { checkSize } from './limits.ts';
import { describeType } from './samples.ts';
import { bandsNamed, type StoredImage } from './stored-image.ts';

const HEADER = { width: 8, height: 12, rowBytes: 20, rowCount: 24, version: 32, length: 36 };
const NOTES = { rows: 4, columns: 2 };
const ITEM_BYTES = 4;

export function open(file: ImageFile): StoredImage {
  const header = file.read(0, HEADER.length);
  const field = (name: keyof typeof HEADER): number => header.readUInt32BE(HEADER[name]);
  const [width, height, rowBytes] = [field('width'), field('height'), field('rowBytes')];
  checkSize(width, height);
  if (rowBytes !== (width + NOTES.columns) * ITEM_BYTES) throw new UserError('damaged: it misstates its rows');
  if (field('rowCount') > height + NOTES.rows)
    throw new UserError('COSAR files of several ScanSAR bursts are not read');
  checkReaches(file, (height + NOTES.rows) * rowBytes);
  // TanDEM-X's version holds half-precision floats.
  const type = field('version') === 2 ? 'f2' : 'i2';
  const offset = NOTES.rows * rowBytes + NOTES.columns * ITEM_BYTES;
  return {
    format: 'cosar',
    width,
    height,
    bands: bandsNamed(['1'], true),
    geometry: { plane: 'slant', rangeDirection: 'right' },
    metadata: { Samples: describeType(type) },
    read: blockReader({
      type,
      block: { width, height },
      pixelStride: 2,
      rowStride: rowBytes / 2,
      place: (channel) => ({ plane: 0, start: channel }),
      blockAt: () => ({ file, offset, bigEndian: true }),
    }),
  };
}

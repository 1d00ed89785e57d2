import { UserError } from '../../../errors.ts';
import { blockReader } from '../blocks.ts';
import type { ImageFile } from '../file.ts';
import { checkBandCount, checkSize } from '../limits.ts';
import { bytesOf, isSampleType, type SampleType, samplesFor } from '../samples.ts';
import type { ReadChannels } from '../stored-image.ts';
import type { ImageSegment } from './segments.ts';

const SAMPLE_KINDS: Partial<Record<string, string>> = { INT: 'u', SI: 'i', R: 'f', C: 'f' };

export const isComplex = ({ valueType }: ImageSegment): boolean => valueType === 'C';

export function sampleTypeOf(segment: ImageSegment): SampleType {
  const { valueType, bits } = segment;
  const type = `${SAMPLE_KINDS[valueType]}${bits / (isComplex(segment) ? 16 : 8)}`;
  if (!isSampleType(type)) throw new UserError(`NITF pixels of type ${valueType} with ${bits} bits are not supported`);
  return type;
}

function segmentReader(file: ImageFile, segment: ImageSegment): ReadChannels {
  const { width, height, compression, mode, block, blocksAcross, blocksDown, bands } = segment;
  if (compression !== 'NC') {
    const name = compression.endsWith('8') ? 'JPEG 2000' : compression;
    throw new UserError(`its NITF compression (${name}) is not supported: save it uncompressed`);
  }
  checkSize(width, height);
  checkBandCount(bands.length);
  const type = sampleTypeOf(segment);
  const parts = isComplex(segment) ? 2 : 1;
  const bandRow = block.width * parts;
  const bandBlock = bandRow * block.height;
  const blockCount = blocksAcross * blocksDown;
  const covers = blocksAcross * block.width >= width && blocksDown * block.height >= height;
  if (!covers || bandBlock * blockCount * bands.length * bytesOf(type) > segment.length) {
    throw new UserError(`damaged: it declares ${width} x ${height} pixels, but holds too little data for that size`);
  }
  const bandStride = { P: parts, R: bandRow, B: bandBlock, S: bandBlock * blockCount }[mode];
  if (bandStride === undefined) throw new UserError('damaged: its NITF band order (IMODE) is unknown');
  const blockBytes = bandBlock * (mode === 'S' ? 1 : bands.length) * bytesOf(type);
  return blockReader({
    type,
    block,
    pixelStride: parts * (mode === 'P' ? bands.length : 1),
    rowStride: bandRow * (mode === 'P' || mode === 'R' ? bands.length : 1),
    place: (channel) => ({ plane: 0, start: Math.floor(channel / parts) * bandStride + (channel % parts) }),
    blockAt: (_, column, row) => ({
      file,
      offset: segment.offset + (row * blocksAcross + column) * blockBytes,
      bigEndian: true,
    }),
  });
}

/** Reads segments of one width and type that lie one below another. */
export function stackReader(file: ImageFile, segments: ImageSegment[]): ReadChannels {
  const readers = segments.map((segment) => segmentReader(file, segment));
  if (readers.length === 1) return readers[0];
  return async (channels, region, step) => {
    const columns = Math.ceil(region.width / step);
    const results = channels.map(() =>
      samplesFor(sampleTypeOf(segments[0]), columns * Math.ceil(region.height / step)),
    );
    let [top, rowsDone] = [0, 0];
    for (const [index, segment] of segments.entries()) {
      const y = region.y + rowsDone * step;
      const height = Math.min(region.y + region.height, top + segment.height) - y;
      if (height > 0) {
        const pieces = await readers[index](channels, { ...region, y: y - top, height }, step);
        for (const [channel, piece] of pieces.entries()) results[channel].set(piece, rowsDone * columns);
        rowsDone += Math.ceil(height / step);
      }
      top += segment.height;
    }
    return results;
  };
}

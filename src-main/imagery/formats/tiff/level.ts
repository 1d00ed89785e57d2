import type { LRUCache } from 'lru-cache';
import { UserError } from '../../../errors.ts';
import type { RasterInfo } from '../../raster.ts';
import { type Block, blockReader } from '../blocks.ts';
import type { ImageFile } from '../file.ts';
import { checkBandCount, checkMemory, checkSize } from '../limits.ts';
import { bytesOf, isSampleType, type Numbers, type SampleType } from '../samples.ts';
import type { ReadChannels } from '../stored-image.ts';
import { COMPRESSIONS, JPEG, LERC, UNCOMPRESSED } from './compressions.ts';
import { type Directory, numberIn, numbersIn, textIn } from './directories.ts';
import { nodataOf } from '../nodata.ts';
import { type Packing, rowBytesOf, unpack } from './packing.ts';

/** The full image or one of its overviews. */
export interface Level extends Pick<RasterInfo, 'width' | 'height' | 'block' | 'complex'> {
  type: SampleType;
  bits: number;
  bandCount: number;
  compression: string;
  nodata?: number;
  read: ReadChannels;
}

/** Decoded blocks by their offset in the file. */
export type BlockCache = LRUCache<number, Numbers>;

/** By the SampleFormat tag, from 1: unsigned, signed, float, undefined, complex integer and complex float. */
const SAMPLE_KINDS = 'uifuif';
const FIRST_COMPLEX_FORMAT = 5;
const SEPARATE_PLANES = 2;
const LOWEST_BIT_FIRST = 2;

function sampleOf(directory: Directory): Pick<Level, 'type' | 'bits' | 'complex'> {
  const [bits = 1, ...others] = Array.from(numbersIn(directory, 'BitsPerSample'));
  if (others.some((other) => other !== bits))
    throw new UserError('TIFF bands of different bit depths are not supported');
  const format = numberIn(directory, 'SampleFormat') ?? 1;
  const complex = format >= FIRST_COMPLEX_FORMAT;
  const kind = SAMPLE_KINDS[format - 1];
  const type = `${kind}${kind === 'u' && bits < 16 ? Math.ceil(bits / 8) : bits / (complex ? 16 : 8)}`;
  if (!isSampleType(type)) throw new UserError(`TIFF samples of ${bits} bits in format ${format} are not supported`);
  return { type, bits, complex };
}

/** Checks that every block lies in the file, without reading any. */
export function openLevel(file: ImageFile, directory: Directory, cache: BlockCache): Level {
  const tag = (name: Parameters<typeof numberIn>[1], absent = 0): number => numberIn(directory, name) ?? absent;
  const [width, height, bandCount] = [tag('ImageWidth'), tag('ImageLength'), tag('SamplesPerPixel', 1)];
  checkSize(width, height);
  checkBandCount(bandCount);
  const tiled = directory.hasTag('TileWidth');
  const block = tiled
    ? { width: tag('TileWidth'), height: tag('TileLength') }
    : { width, height: Math.min(tag('RowsPerStrip') || height, height) };
  checkSize(block.width, block.height);

  const code = tag('Compression', UNCOMPRESSED);
  const { name: compression = `type ${code}`, decompress } = COMPRESSIONS[code] ?? {};
  if (!decompress) throw new UserError(`its compression (${compression}) is not supported: save it with Deflate`);
  if (tag('FillOrder') === LOWEST_BIT_FIRST)
    throw new UserError('TIFF bytes with their bits in reverse are not supported');
  const { type, bits, complex } = sampleOf(directory);
  const planeCount = tag('PlanarConfiguration') === SEPARATE_PLANES ? bandCount : 1;
  const packing: Packing = {
    type,
    bits,
    bigEndian: file.read(0, 1).toString() === 'M',
    predictor: [UNCOMPRESSED, JPEG, LERC].includes(code) ? 1 : tag('Predictor', 1),
    samplesPerPixel: bandCount / planeCount,
    samplesPerRow: (block.width * bandCount) / planeCount,
  };
  const pixelStride = packing.samplesPerPixel * (complex ? 2 : 1);
  const isDirect = code === UNCOMPRESSED && bits % 8 === 0;
  if (!isDirect) checkMemory(block.width * block.height * pixelStride * bytesOf(type), 'one decoded strip or tile');

  const [across, down] = [Math.ceil(width / block.width), Math.ceil(height / block.height)];
  const offsets = numbersIn(directory, directory.hasTag('TileOffsets') ? 'TileOffsets' : 'StripOffsets');
  const lengths = numbersIn(directory, directory.hasTag('TileByteCounts') ? 'TileByteCounts' : 'StripByteCounts');
  const blockCount = across * down * planeCount;
  const unit = tiled ? 'tiles' : 'strips';
  const tooLittle = (what: string): UserError =>
    new UserError(`damaged: it declares ${width} x ${height} pixels, but its ${unit} are too ${what} for that size`);
  if (offsets.length < blockCount) throw tooLittle('few');
  const rowBytes = rowBytesOf(packing);
  const bytesNeeded = (index: number): number =>
    rowBytes * Math.min(block.height, height - (Math.floor(index / across) % down) * block.height);
  const isAbsent = (index: number): boolean => offsets[index] === 0 && lengths[index] === 0;
  let end = 0;
  for (let index = 0; index < blockCount; index++) {
    if (isAbsent(index)) continue;
    // Some writers leave out the lengths of uncompressed strips.
    const length = lengths[index] || (isDirect ? bytesNeeded(index) : 0);
    if (length < (code === UNCOMPRESSED ? bytesNeeded(index) : 1)) throw tooLittle('short');
    end = Math.max(end, offsets[index] + (isDirect ? bytesNeeded(index) : length));
  }
  if (end > file.size) {
    const declared = `the ${unit} of its declared size, ${width} x ${height} pixels, need ${end} bytes`;
    throw new UserError(`truncated: ${declared}, but it has only ${file.size}`);
  }

  const decode = async (index: number): Promise<Block> => {
    const bytes = await decompress(file.read(offsets[index], lengths[index]), rowBytes * block.height, directory);
    if (bytes.length < bytesNeeded(index)) throw tooLittle('short');
    const samples = unpack(bytes.subarray(0, bytesNeeded(index)), packing);
    // A block that is larger than the cache takes all of it.
    cache.set(offsets[index], samples, { size: Math.min(rowBytes * block.height, cache.maxSize) });
    return { samples };
  };

  const nodata = nodataOf(textIn(directory, 'GDAL_NODATA'), type);
  const read = blockReader({
    type,
    block,
    pixelStride,
    rowStride: block.width * pixelStride,
    place: (channel) => ({ plane: Math.floor(channel / pixelStride), start: channel % pixelStride }),
    blockAt(plane, column, row) {
      const index = (plane * down + row) * across + column;
      if (isAbsent(index)) return { fill: nodata ?? 0 };
      if (isDirect) return { file, offset: offsets[index], bigEndian: packing.bigEndian };
      const samples = cache.get(offsets[index]);
      return samples && samples.length * bytesOf(type) >= bytesNeeded(index) ? { samples } : decode(index);
    },
  });
  // Any row of an uncompressed block can be read alone.
  const decodedBlock = isDirect ? { ...block, height: 1 } : block;
  return { width, height, block: decodedBlock, complex, type, bits, bandCount, compression, nodata, read };
}

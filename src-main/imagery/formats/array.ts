import { UserError } from '../../errors.ts';
import { type Block, blockReader, transposed } from './blocks.ts';
import { checkReaches } from './file.ts';
import { checkBandCount, checkSize } from './limits.ts';
import { bytesOf, describeType, isSigned, type SampleType } from './samples.ts';
import { bandsNamed, numbered, type StoredImage } from './stored-image.ts';

/** A NumPy or MATLAB array. */
export interface NumericArray {
  shape: number[];
  columnMajor: boolean;
  type: SampleType;
  complex: boolean;
  /** One run of samples, or the real parts and then the imaginary parts where they are stored apart. */
  parts: Block[];
}

/** Takes rows and columns from an array, and bands from the shorter outer axis of one that has three. */
export function arrayImage({ shape, columnMajor, type, complex, parts }: NumericArray): Omit<StoredImage, 'format'> {
  const sides = shape.length > 2 ? shape.filter((side) => side !== 1) : shape;
  if (sides.length < 2 || sides.length > 3) {
    throw new UserError(
      `an array of shape (${shape.join(', ')}) is not an image, which has two axes and perhaps bands`,
    );
  }
  const bandsLead = sides.length === 3 && (sides[0] < sides[2] || sides[1] === sides[2]) && sides[0] !== sides[1];
  const [height, width, bandCount = 1] = bandsLead ? [sides[1], sides[2], sides[0]] : sides;
  checkSize(width, height);
  checkBandCount(bandCount);

  const perValue = complex && parts.length === 1 ? 2 : 1;
  const bandLength = width * height * perValue;
  for (const part of parts) {
    if ('file' in part) checkReaches(part.file, part.offset + bandLength * bandCount * bytesOf(type));
  }
  const areBandsInterleaved = bandsLead === columnMajor;
  const block = columnMajor ? { width: height, height: width } : { width, height };
  const pixelStride = perValue * (areBandsInterleaved ? bandCount : 1);
  const read = blockReader({
    type,
    block,
    pixelStride,
    rowStride: block.width * pixelStride,
    place(channel) {
      const [band, part] = complex ? [Math.floor(channel / 2), channel % 2] : [channel, 0];
      const start = band * (areBandsInterleaved ? perValue : bandLength);
      return parts.length === 1 ? { plane: 0, start: start + part } : { plane: part, start };
    },
    blockAt: (plane) => parts[plane],
  });
  return {
    width,
    height,
    block: columnMajor ? { width: 1, height } : undefined,
    bands: bandsNamed(numbered(bandCount), complex),
    signed: isSigned(type),
    metadata: { Samples: describeType(type) },
    read: columnMajor ? transposed(read) : read,
  };
}

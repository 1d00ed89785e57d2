// The rasteriser: a chip's centres drawn back through the forward model, as the second input channel of a network.
import type { Box, Scattering } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import type { Chip } from '../imagery/chip.ts';
import { amplitudeOf, type Pixels, type Samples } from '../imagery/pixels.ts';
import type { Region } from '../imagery/raster.ts';
import { extractScatterers, type Extraction } from './extract.ts';

/** The part of a chip that holds data: one that was cut at a scene's edge is padded with NaN. */
function regionWithData({ width, height, values }: Chip): Region {
  const first = Math.max(
    values.findIndex((value) => !Number.isNaN(value)),
    0,
  );
  const last = values.findLastIndex((value) => !Number.isNaN(value));
  const [x, y] = [first % width, Math.floor(first / width)];
  const isBox = last >= 0 && last % width >= x;
  return isBox
    ? { x, y, width: (last % width) + 1 - x, height: Math.floor(last / width) + 1 - y }
    : { x: 0, y: 0, width, height };
}

/** The pixels under a region, with zeros where it reaches past the edges. */
function cut(pixels: Pixels, { x, y, width, height }: Region): Pixels {
  const copy = (samples: Samples): Float32Array => {
    const part = new Float32Array(width * height);
    const [left, right] = [Math.max(x, 0), Math.min(x + width, pixels.width)];
    for (let row = Math.max(y, 0); row < Math.min(y + height, pixels.height); row++) {
      part.set(samples.subarray(row * pixels.width + left, row * pixels.width + right), (row - y) * width + left - x);
    }
    return part;
  };
  return { width, height, values: copy(pixels.values), imaginary: pixels.imaginary && copy(pixels.imaginary) };
}

/** The same centres, in an image in which their chip's corner is at (dx, dy). */
export function moved<Found extends Scattering>(found: Found, dx: number, dy: number): Found {
  const centres = found.centres.map(({ x, y, ends, ...rest }): Scattering['centres'][number] => ({
    x: x + dx,
    y: y + dy,
    ...rest,
    ends: ends && [ends[0] + dx, ends[1] + dy, ends[2] + dx, ends[3] + dy],
  }));
  return { ...found, centres };
}

export const boxIn = ({ x, y }: Region, [x0, y0, x1, y1]: Box): Box => [x0 - x, y0 - y, x1 - x, y1 - y];

/** As `extractScatterers`, for a chip that may have been cut across its scene's edge. */
export function extractFromCut(chip: Chip, count?: number, box?: Box): Extraction {
  const region = regionWithData(chip);
  if (region.width === chip.width && region.height === chip.height) return extractScatterers(chip, count, box);
  const found = moved(
    extractScatterers({ ...chip, ...cut(chip, region) }, count, box && boxIn(region, box)),
    region.x,
    region.y,
  );
  const whole = { x: -region.x, y: -region.y, width: chip.width, height: chip.height };
  return { ...found, reconstruction: cut(found.reconstruction, whole) };
}

/**
 * The amplitude of a chip's centres alone, [height, width], in the chip's own units: its ASC map or, for a magnitude chip,
 * its bright-point map. It is blank where none can be fitted.
 */
export function scatteringMap(chip: Chip): Float32Array {
  try {
    return amplitudeOf(extractFromCut(chip).reconstruction);
  } catch (error) {
    if (error instanceof UserError) return new Float32Array(chip.values.length);
    throw error;
  }
}

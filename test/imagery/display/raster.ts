import type { Raster } from '../../../src-main/imagery/raster.ts';

/** A raster over pixels that are in memory. `info` overrides what it says of itself. */
export function rasterOf({ width, height, values, imaginary = undefined }, info = {}) {
  const read = async (region, step = 1) => {
    const size = { width: Math.ceil(region.width / step), height: Math.ceil(region.height / step) };
    const crop = (samples) => {
      const cropped = new samples.constructor(size.width * size.height);
      for (let y = 0, i = 0; y < size.height; y++) {
        const start = (region.y + y * step) * width + region.x;
        for (let x = 0; x < size.width; x++) cropped[i++] = samples[start + x * step];
      }
      return cropped;
    };
    return { ...size, values: crop(values), imaginary: imaginary && crop(imaginary) };
  };
  return {
    info: { width, height, block: { width, height }, complex: !!imaginary, geometry: {}, ...info },
    read,
  } as Raster;
}

// Worker tasks that picture and place targets, for their list and its exports.
import { Transformer } from '@napi-rs/image';
import { range } from 'd3-array';
import { greyCurve } from '../../../src-preload/shared/display.ts';
import type { Box, Point, Stretch } from '../../../src-preload/shared/terms.ts';
import { MAX_CHIP_SIDE, readChip, regionCentredOn } from '../chip.ts';
import { isOnEarth } from '../geolocation/earth.ts';
import { withRaster, type RasterSource } from '../held-open.ts';
import { amplitudeOf } from '../pixels.ts';
import type { LonLat, Raster, RasterInfo, Region } from '../raster.ts';
import { readAmplitudes, reduced } from './amplitudes.ts';
import { tonesOf } from './histogram.ts';
import { greyOf } from './remaps.ts';

const MIN_SIDE_PX = 40;

/** A picture of a scene averages up to this many samples each way for a pixel, which calms speckle. */
const MAX_LOOKS = 4;
const BAND_ROWS = 128;

const JPEG_QUALITY = 85;

/** A JPEG file, and the part of the scene that it covers. */
export interface Picture {
  jpeg: Uint8Array;
  region: Region;
}

interface Grey {
  width: number;
  height: number;
  grey: Uint8Array | Uint8ClampedArray;
}

function jpegOf({ width, height, grey }: Grey): Uint8Array {
  const rgba = new Uint32Array(grey.length);
  for (let i = 0; i < rgba.length; i++) rgba[i] = 0xff000000 + grey[i] * 0x010101;
  // A copy, since the encoder's own buffer cannot leave its thread.
  return new Uint8Array(Transformer.fromRgbaPixels(new Uint8Array(rgba.buffer), width, height).jpegSync(JPEG_QUALITY));
}

interface Framing {
  /** How many times its box's longer side a picture shows. */
  context: number;
  maxSidePx: number;
  /** Without one, each picture is given its own. */
  stretch?: Stretch;
}

async function greyAbout(
  raster: Raster,
  box: Box,
  { context, maxSidePx, stretch }: Framing,
): Promise<Grey & { region: Region }> {
  const longer = Math.max(box[2] - box[0], box[3] - box[1]);
  const side = Math.ceil(Math.min(Math.max(context * longer, MIN_SIDE_PX), MAX_CHIP_SIDE));
  const region = regionCentredOn(box, { width: side, height: side });
  const values = amplitudeOf(await readChip(raster, region), raster.info.geometry.scale);
  const small = reduced({ width: side, height: side, values }, Math.ceil(side / maxSidePx));
  const grey = stretch ? Uint8ClampedArray.from(small.values, greyCurve(stretch)) : greyOf(small);
  return { width: small.width, height: small.height, grey, region };
}

function positionOf({ locate }: Raster, point: Point): LonLat | undefined {
  const position = locate?.(...point);
  return position && isOnEarth(position) ? position : undefined;
}

type About = Framing & { source: RasterSource; boxes: Box[] };

export const viewBoxes = ({ source, boxes, ...framing }: About): Promise<(Grey & { position?: LonLat })[]> =>
  withRaster(source, (raster) =>
    Array.fromAsync(boxes, async (box) => ({
      ...(await greyAbout(raster, box, framing)),
      position: positionOf(raster, [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]),
    })),
  );

export const pictureBoxes = ({ source, boxes, ...framing }: About): Promise<Picture[]> =>
  withRaster(source, (raster) =>
    Array.fromAsync(boxes, async (box) => {
      const { region, ...grey } = await greyAbout(raster, box, framing);
      return { jpeg: jpegOf(grey), region };
    }),
  );

/** A scene's facts, and the positions of each set of points. None where any of its points has no position. */
export const locateOutlines = ({
  source,
  outlines,
}: {
  source: RasterSource;
  outlines: Point[][];
}): Promise<{ info: RasterInfo; places: LonLat[][] }> =>
  withRaster(source, (raster) => ({
    info: raster.info,
    places: outlines.map((points) => {
      const positions = points.flatMap((point) => positionOf(raster, point) ?? []);
      return positions.length === points.length ? positions : [];
    }),
  }));

/** A part of a scene, in the remap that the viewer starts with. It is read in bands, so memory does not grow with it. */
export function pictureRegion(input: { source: RasterSource; region: Region; maxSidePx: number }): Promise<Picture> {
  const { source, region, maxSidePx } = input;
  return withRaster(source, async (raster) => {
    const wanted = Math.ceil(Math.max(region.width, region.height) / maxSidePx);
    // A power of two lets a file's own overviews serve.
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(wanted / MAX_LOOKS)));
    const looks = Math.ceil(wanted / step);
    const factor = step * looks;
    const [width, height] = [Math.ceil(region.width / factor), Math.ceil(region.height / factor)];
    const { stretches, remap } = await tonesOf(raster);
    const curve = greyCurve(stretches[remap]);
    const grey = new Uint8ClampedArray(width * height);
    for (const row of range(0, height, BAND_ROWS)) {
      const top = row * factor;
      const band = { ...region, y: region.y + top, height: Math.min(BAND_ROWS * factor, region.height - top) };
      grey.set(reduced(await readAmplitudes(raster, band, step), looks).values.map(curve), row * width);
    }
    return {
      jpeg: jpegOf({ width, height, grey }),
      region: { ...region, width: width * factor, height: height * factor },
    };
  });
}

// The worker tasks that fit scatterers. Their results are in the pixels of the source image.
import { deflateSync } from 'node:zlib';
import type { Box, Rejection, Scatterer, Scattering } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { MAX_CHIP_SIDE, readChip, wholeImage, type Chip } from '../imagery/chip.ts';
import { withRaster, type RasterSource } from '../imagery/held-open.ts';
import { amplitudeOf } from '../imagery/pixels.ts';
import type { LonLat, Raster, Region } from '../imagery/raster.ts';
import { extractScatterers } from './extract.ts';
import { boxIn, extractFromCut, moved } from './map.ts';
import { greysOf, pngOf, type Greys } from './picture.ts';

/** A region of a file, or all of it; or a project's chip, with the scene that it was cut from if that is at hand. */
export type Subject = (
  { source: RasterSource; region?: Region } | { source?: RasterSource; region: Region; chip: Chip }
) & {
  /** The target's, where the region also holds the ground and the neighbours around it. */
  box?: Box;
};

export interface Located extends Scatterer, Partial<LonLat> {
  endPositions?: LonLat[];
}

export interface Fit extends Scattering {
  region: Region;
  centres: Located[];
}

export interface FitRequest {
  subject: Subject;
  count?: number;
}

function located(centre: Scatterer, locate?: Raster['locate']): Located {
  if (!locate) return centre;
  const at = (x: number, y: number): LonLat => locate(x + 0.5, y + 0.5);
  const { x, y, ends } = centre;
  return { ...centre, ...at(x, y), ...(ends && { endPositions: [at(ends[0], ends[1]), at(ends[2], ends[3])] }) };
}

function clipped({ x, y, width, height }: Region, { info }: Raster): Region {
  const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
  const region = {
    x: left,
    y: top,
    width: Math.min(x + width, info.width) - left,
    height: Math.min(y + height, info.height) - top,
  };
  if (Math.max(region.width, region.height) <= MAX_CHIP_SIDE) return region;
  const size = `${region.width} × ${region.height} pixels`;
  throw new UserError(`${size} are too many for one fit: give a box of at most ${MAX_CHIP_SIDE} a side`);
}

async function study({ subject, count }: FitRequest): Promise<{ fit: Fit; greys: () => Greys }> {
  const on = async (raster?: Raster): ReturnType<typeof study> => {
    const isStored = 'chip' in subject;
    const region = isStored ? subject.region : clipped(subject.region ?? wholeImage(raster!.info), raster!);
    const chip = isStored ? subject.chip : await readChip(raster!, region);
    const { reconstruction, ...found } = (isStored ? extractFromCut : extractScatterers)(
      chip,
      count,
      subject.box && boxIn(region, subject.box),
    );
    const centres = moved(found, region.x, region.y).centres.map((centre) => located(centre, raster?.locate));
    return { fit: { ...found, region, centres }, greys: () => greysOf(chip, reconstruction) };
  };
  return subject.source ? withRaster(subject.source, on) : on();
}

export async function viewScatterers(request: FitRequest): Promise<{ fit: Fit; greys: Greys }> {
  const { fit, greys } = await study(request);
  return { fit, greys: greys() };
}

/** A file or chip that cannot be fitted gives its reason, so that the rest of a batch goes on. */
export async function fitScatterers({
  path,
  withPng,
  ...request
}: FitRequest & { path: string; withPng?: boolean }): Promise<({ path: string; png?: Uint8Array } & Fit) | Rejection> {
  try {
    const { fit, greys } = await study(request);
    return { path, ...fit, ...(withPng && { png: await pngOf(fit, greys()) }) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { path, reason: 'reason' in error ? String(error.reason) : error.message };
  }
}

/** The centres in a subject's box, or why there can be none. */
export async function fitBox(subject: Subject): Promise<{ centres: Scatterer[]; reason?: string }> {
  const fit = await fitScatterers({ path: '', subject });
  return 'reason' in fit ? { centres: [], reason: fit.reason } : { centres: fit.centres };
}

/** What a project keeps of a chip: its centres in its own pixels, and their map as deflated float32, which is mostly zeros. */
export function fitChip(chip: Chip): { found: Scattering | { reason: string }; map: Uint8Array } {
  try {
    const { reconstruction, ...found } = extractFromCut(chip);
    return { found, map: deflateSync(amplitudeOf(reconstruction), { level: 1 }) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { found: { reason: error.message }, map: deflateSync(new Float32Array(chip.values.length)) };
  }
}

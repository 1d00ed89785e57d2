import { resolveGeometry } from '../../src-preload/shared/geometry.ts';
import { Geometry, type ReadOptions } from '../../src-preload/shared/terms.ts';
import { messageOf, systemCauseOf, UserError } from '../errors.ts';
import { type Chip, MAX_CHIP_SIDE, readChip } from './chip.ts';
import { openFile } from './formats/file.ts';
import { openStoredImage } from './formats/formats.ts';
import { floatsOf } from './formats/samples.ts';
import { evidentScale } from './formats/scale.ts';
import type { Band, StoredImage } from './formats/stored-image.ts';
import type { Pixels } from './pixels.ts';
import type { Raster, Region } from './raster.ts';

/** A file that cannot be read as asked. */
export class UnreadableImage extends UserError {
  readonly path: string;
  readonly reason: string;

  constructor(path: string, reason: string, options?: ErrorOptions) {
    super(`${path}: ${reason}`, options);
    this.path = path;
    this.reason = reason;
  }
}

function unreadable(path: string, cause: unknown): UnreadableImage {
  // What a parser says as it trips over nonsense means nothing to an analyst.
  const tripped = cause instanceof TypeError || cause instanceof RangeError;
  const detail = tripped ? 'its contents contradict its header' : messageOf(cause).trim();
  const reason = cause instanceof UserError ? cause.message : (systemCauseOf(cause) ?? `damaged: ${detail}`);
  return new UnreadableImage(path, reason, { cause });
}

function pickBand({ bands, defaultBand }: StoredImage, wanted = defaultBand): Band {
  if (wanted === undefined) return bands[0];
  const named = bands.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  const band = named ?? (/^[1-9]\d*$/.test(wanted) ? bands.at(Number(wanted) - 1) : undefined);
  if (band) return band;
  if (wanted.toLowerCase() === 'iq') {
    if (bands[0].channels.length === 2) return bands[0];
    if (bands[1]?.channels.length === 1) return { name: 'iq', channels: [...bands[0].channels, ...bands[1].channels] };
  }
  throw new UserError(`it has no band "${wanted}"; it offers ${bands.map(({ name }) => name).join(', ')}`);
}

/** Headers leave fields out, or fill them with zeros and nonsense. */
function validFields(geometry: Geometry = {}): Geometry {
  const isValid = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && Geometry.safeParse({ [name]: value }).success;
  return Object.fromEntries(Object.entries(geometry).filter(isValid));
}

async function rasterOf(path: string, image: StoredImage, options: ReadOptions): Promise<Omit<Raster, 'close'>> {
  const { format, width, height, block = { width, height: 1 }, parentScene, locate } = image;
  const band = pickBand(image, options.band);
  const complex = band.channels.length === 2;
  const stated = { ...validFields(image.geometry), ...(complex && { scale: 'amplitude' as const }) };
  const given = validFields(options.geometry);
  const scale = (stated.scale ?? given.scale) ? undefined : await evidentScale(image, band);
  const { geometry, origins } = resolveGeometry({ stated, given, estimated: { ...options.estimated, scale } });
  const facts = Object.entries(image.metadata ?? {}).filter(([, value]) => ![undefined, '', NaN].includes(value));

  async function read(region: Region, step = 1): Promise<Pixels> {
    const { x, y } = region;
    const isInside = x >= 0 && y >= 0 && x + region.width <= width && y + region.height <= height;
    if (!isInside || ![x, y, region.width, region.height, step].every(Number.isInteger) || step < 1) {
      throw new UnreadableImage(path, `the pixels asked for do not lie inside its ${width} x ${height}`);
    }
    try {
      const [values, imaginary] = await image.read(band.channels, region, step);
      const size = { width: Math.ceil(region.width / step), height: Math.ceil(region.height / step) };
      if (!complex) return { ...size, values: withoutInfinities(values) };
      return {
        ...size,
        values: withoutInfinities(floatsOf(values)),
        imaginary: withoutInfinities(floatsOf(imaginary)),
      };
    } catch (error) {
      throw unreadable(path, error);
    }
  }

  const info = {
    format,
    width,
    height,
    complex,
    bands: [...new Set([...image.bands, band].map(({ name }) => name))],
    band: band.name,
    block,
    hasOverviews: image.hasOverviews && !complex,
    geometry,
    origins,
    radar: Object.fromEntries(Object.entries(image.radar ?? {}).filter(([, hertz]) => hertz > 0 && hertz < Infinity)),
    parentScene,
    metadata: Object.fromEntries(
      facts.map(([label, value]) => [
        label,
        typeof value === 'number' ? String(Number(value.toPrecision(7))) : String(value),
      ]),
    ),
  };
  return { info, read, locate };
}

/** An infinity, such as the decibels of zero, is no measurement, and would spoil every sum that it enters. */
function withoutInfinities<T extends Pixels['values']>(values: T): T {
  if (values instanceof Float32Array) {
    for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) === Infinity) values[i] = NaN;
  }
  return values;
}

/** Opens an image of any format, recognised by its content. Every fault is an `UnreadableImage`. */
export async function openRaster(path: string, options: ReadOptions = {}): Promise<Raster> {
  const opened: { close?: () => void }[] = [];
  const close = (): Promise<void> => {
    while (opened.length > 0) opened.pop()?.close?.();
    return Promise.resolve();
  };
  try {
    const file = openFile(path);
    opened.push(file);
    const image = await openStoredImage(file);
    opened.push(image);
    return { ...(await rasterOf(path, image, options)), close };
  } catch (error) {
    await close();
    throw unreadable(path, error);
  }
}

/** Reads a whole file as one chip. */
export async function readChipFile(path: string, options: ReadOptions = {}): Promise<Chip> {
  const raster = await openRaster(path, options);
  try {
    const { width, height } = raster.info;
    if (Math.max(width, height) > MAX_CHIP_SIDE) {
      const limit = `a chip has at most ${MAX_CHIP_SIDE} a side`;
      throw new UnreadableImage(path, `at ${width} x ${height} pixels it is a scene (${limit}): cut chips from it`);
    }
    return await readChip(raster);
  } finally {
    await raster.close();
  }
}

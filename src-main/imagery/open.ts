import { resolveGeometry } from '../../src-preload/shared/geometry.ts';
import { Geometry, type ReadOptions } from '../../src-preload/shared/terms.ts';
import { messageOf, systemCauseOf, UserError, userMessageOf } from '../errors.ts';
import { logDoubt, logFault } from '../log.ts';
import { type Chip, MAX_CHIP_SIDE, readChip } from './chip.ts';
import { holdsIq, type Stretch } from './evidence.ts';
import { rescaled } from './formats/band-facts.ts';
import { floatsOf } from './formats/samples.ts';
import { type Band, findBand, noSuchBand, type StoredImage, withIq } from './formats/stored-image.ts';
import type { Pixels } from './pixels.ts';
import { findProduct } from './products/find.ts';
import { openProduct } from './products/open-product.ts';
import type { Raster, Region } from './raster.ts';
import { scaleOf } from './scale.ts';

/** A stretched logarithm is kept below this, where every sum of its powers still fits a float. */
const MAX_STRETCHED_DB = 80;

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

/** No file, however damaged, can cause these: a decoder that does not load, a slip in the code, or memory running out. */
function isOwnFault(error: unknown): boolean {
  const { code = '' } = (error ?? {}) as NodeJS.ErrnoException;
  return (
    error instanceof ReferenceError ||
    /MODULE_NOT_FOUND|DLOPEN|MEMORY/.test(code) ||
    /is not a (function|constructor)|allocation failed|Cannot find (module|native binding)/.test(messageOf(error))
  );
}

function reasonFor(path: string, error: unknown): string {
  if (error instanceof UserError) return error.message;
  const cause = systemCauseOf(error);
  // The call may have been about another file, such as one in the cache.
  if (cause) return [undefined, path].includes((error as NodeJS.ErrnoException).path) ? cause : userMessageOf(error)!;
  if (isOwnFault(error)) return logFault(error);
  const doubt = logDoubt(path, error);
  // What a parser says as it trips over nonsense means nothing to an analyst. A slip in the parser looks the same.
  const tripped = error instanceof TypeError || error instanceof RangeError;
  return `damaged: ${tripped ? `its contents contradict its header (${doubt})` : messageOf(error).trim()}`;
}

const unreadable = (path: string, cause: unknown): UnreadableImage =>
  new UnreadableImage(path, reasonFor(path, cause), { cause });

function pickBand({ bands, defaultBand }: StoredImage, wanted = defaultBand): Band {
  if (wanted === undefined) return bands[0];
  const band = findBand(bands, wanted);
  if (band) return band;
  if (wanted.toLowerCase() === 'iq') {
    if (bands[0].channels.length === 2) return bands[0];
    if (bands[1]?.channels.length === 1) return { name: 'iq', channels: [...bands[0].channels, ...bands[1].channels] };
  }
  throw noSuchBand(bands, wanted);
}

/** Headers leave fields out, or fill them with zeros and nonsense. */
function validFields(geometry: Geometry = {}): Geometry {
  const isValid = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && Geometry.safeParse({ [name]: value }).success;
  return Object.fromEntries(Object.entries(geometry).filter(isValid));
}

/** Headers that name no zone are in UTC. */
function isoTimeOf(text = ''): string | undefined {
  const time = /\d{4}.*\d:\d\d/.test(text)
    ? Date.parse(/(Z|:\d\d[\d.]*[+-][\d:]+)$/i.test(text) ? text : `${text}Z`)
    : NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

/** Complex pixels with tie points lie in the slant plane, whose spacing their positions on the ground do not tell. */
function derivedOf({ derived, locate, isOnMap }: StoredImage, complex: boolean): Geometry {
  const isSlant = complex && locate && !isOnMap && derived?.plane === 'ground';
  return validFields(isSlant ? { ...derived, plane: 'slant', spacingM: undefined } : derived);
}

const inDecibels = (values: Pixels['values'], stretch: Stretch): Pixels['values'] =>
  rescaled(values, stretch).map((db) => Math.min(db, MAX_STRETCHED_DB));

async function rasterOf(path: string, stored: StoredImage, options: ReadOptions): Promise<Omit<Raster, 'close'>> {
  const image = !stored.defaultBand && (await holdsIq(stored)) ? withIq(stored) : stored;
  const { format, width, height, block = { width, height: 1 }, parentScene, locate } = image;
  const band = pickBand(image, options.band);
  const complex = band.channels.length === 2;
  const sources = {
    stated: validFields(image.geometry),
    given: validFields(options.geometry),
    derived: derivedOf(image, complex),
    estimated: { ...image.estimated, ...options.estimated },
  };
  const { scale, origin, stretch } = await scaleOf(image, band, sources.given.scale);
  const { geometry, origins } = resolveGeometry({ ...sources, [origin]: { ...sources[origin], scale } });
  const time = isoTimeOf(image.time);
  const metadata: StoredImage['metadata'] = { Collected: time, ...image.metadata };
  const facts = Object.entries(metadata).filter(([, value]) => ![undefined, '', NaN].includes(value));

  async function read(region: Region, step = 1): Promise<Pixels> {
    const { x, y } = region;
    const isInside = x >= 0 && y >= 0 && x + region.width <= width && y + region.height <= height;
    if (!isInside || ![x, y, region.width, region.height, step].every(Number.isInteger) || step < 1) {
      throw new UnreadableImage(path, `the pixels asked for do not lie inside its ${width} x ${height}`);
    }
    try {
      const [values, imaginary] = await image.read(band.channels, region, step);
      const size = { width: Math.ceil(region.width / step), height: Math.ceil(region.height / step) };
      if (!complex) return { ...size, values: withoutInfinities(stretch ? inDecibels(values, stretch) : values) };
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
    time,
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

/** Opens an image of any format, or a vendor's product by its folder, zip or file. Every fault is an `UnreadableImage`. */
export async function openRaster(path: string, options: ReadOptions = {}): Promise<Raster> {
  const opened: { close?: () => void }[] = [];
  const close = (): Promise<void> => {
    while (opened.length > 0) opened.pop()?.close?.();
    return Promise.resolve();
  };
  try {
    const found = await findProduct(path);
    opened.push(found.files);
    const image = await openProduct(found, options.band);
    opened.push(image);
    return { ...(await rasterOf(path, image, options)), close };
  } catch (error) {
    await close();
    throw unreadable(path, error);
  }
}

/** With a scale given, opening decodes nothing in order to estimate one, and reads give the values as they are stored. */
export const AS_STORED = { geometry: { scale: 'amplitude' } } satisfies ReadOptions;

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

import { cross, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { Remap, type Stretch } from '../../../src-preload/shared/terms.ts';
import { wholeImage } from '../chip.ts';
import { amplitudeOf, type Pixels } from '../pixels.ts';
import type { Raster } from '../raster.ts';
import { needsOverviews } from './overviews.ts';
import { returnsOf, stretchOf } from './remaps.ts';

const BIN_COUNT = 96;

/** A large scene is sampled in a grid of small patches, so that few of its blocks are decoded. */
const PATCHES = { across: 16, width: 128, height: 4 };

const SAMPLES = PATCHES.across ** 2 * PATCHES.width * PATCHES.height;

/** The histogram shows this share of the faintest returns in its first bin, and leaves this much room at each end. */
const FAINT_SHARE = 0.002;
const MARGIN_DB = 5;

export interface Tones {
  /** Bins of equal width, in dB of amplitude. */
  histogram: { lowDb: number; highDb: number; counts: number[] };
  stretches: Record<Remap, Stretch>;
  /** The one to start with. */
  remap: Remap;
}

async function samplesOf(raster: Raster): Promise<Pixels[]> {
  const { width, height } = raster.info;
  if (!needsOverviews(raster.info)) {
    return [await raster.read(wholeImage(raster.info), Math.ceil(Math.sqrt((width * height) / SAMPLES)))];
  }
  const starts = (extent: number, side: number): number[] =>
    range(PATCHES.across).map((i) => Math.floor(((i + 0.5) * extent) / PATCHES.across / side) * side);
  const samples: Pixels[] = [];
  for (const [y, x] of cross(starts(height, PATCHES.height), starts(width, PATCHES.width))) {
    const patch = { x, y, width: Math.min(PATCHES.width, width - x), height: Math.min(PATCHES.height, height - y) };
    samples.push(await raster.read(patch));
  }
  return samples;
}

const dbOf = (amplitude: number): number => 20 * Math.log10(amplitude);

/** How a scene's amplitudes are spread at full resolution, and each remap as fitted to them. */
export async function tonesOf(raster: Raster): Promise<Tones> {
  const samples = await samplesOf(raster);
  const { scale = 'amplitude' } = raster.info.geometry;
  const bytes = await new Blob(
    samples.map((pixels) => amplitudeOf(pixels, scale) as Float32Array<ArrayBuffer>),
  ).arrayBuffer();
  const returns = returnsOf(new Float32Array(bytes)).sort();

  const lowDb = dbOf(returns[Math.floor(FAINT_SHARE * returns.length)]) - MARGIN_DB;
  const highDb = dbOf(returns.at(-1)!) + MARGIN_DB;
  const counts = new Array<number>(BIN_COUNT).fill(0);
  // Small whole numbers lie further apart than the bins, so each is spread over the range that was rounded to it.
  const spread = returns.every(Number.isInteger) ? 1 : 0;
  const random = randomLcg(0);
  for (const amplitude of returns) {
    const db = dbOf(amplitude + spread * (random() - 0.5));
    counts[Math.max(0, Math.floor((BIN_COUNT * (db - lowDb)) / (highDb - lowDb)))]++;
  }

  // An 8-bit picture has been remapped already by whoever made it.
  const isPicture =
    scale === 'amplitude' && samples.every(({ values, imaginary }) => values instanceof Uint8Array && !imaginary);
  const stretches = Object.fromEntries(Remap.options.map((remap) => [remap, stretchOf(returns, remap)]));
  return {
    histogram: { lowDb, highDb, counts },
    stretches: stretches as Tones['stretches'],
    remap: isPicture ? 'linear' : 'quarter-power',
  };
}

// The demo's imagery, as worker tasks: chips of the types that its model knows, and scenes that also hold one it does not.
import { range } from 'd3-array';
import { randomLcg, randomUniform } from 'd3-random';
import { writeArrayBuffer } from 'geotiff';
import type { Chip } from '../../imagery/chip.ts';
import { pixelsHash } from '../../imagery/fingerprint.ts';
import { MARGIN, PITCH, placementsOf, type Layout } from './demo-layout.ts';
import { farmland } from './farmland.ts';
import { simulate, SIMULATED_GEOMETRY } from './simulate.ts';
import { VEHICLES } from './vehicles.ts';

/** Room for the longest vehicle with its shadow. */
const CHIP_SIDE = 96;

/** The scenes' top left corner, in UTM zone 31N. It lies in the open sea, so it can be mistaken for no real place. */
const CORNER = { epsg: 32631, eastingM: 400_000, northingM: 100_000 };

/** Grass has this amplitude in the file's 16-bit numbers, which leaves room for a flash 50 dB above it. */
const STORED_GRASS = 100;

/** Chips of one type at evenly spread headings, each a little off centre. */
export function simulateChips({
  type,
  count,
  seed,
  ground = 1,
}: {
  type: number;
  count: number;
  seed: number;
  /** Its mean amplitude, where grass is 1. */
  ground?: number;
}): { chip: Chip; hash: string }[] {
  const uniform = randomUniform.source(randomLcg(seed));
  return range(count).map((index) => {
    const [x, y] = range(2).map(() => CHIP_SIDE / 2 + uniform(-2, 2)());
    const placements = [{ vehicle: VEHICLES[type], x, y, headingDeg: (360 * (index + uniform()())) / count }];
    const level = ground * uniform(0.8, 1.2)();
    // A draw is this generator's own state. As a seed, it would give every chip the same speckle, shifted.
    const own = Math.sqrt(uniform()());
    const chip = simulate({ width: CHIP_SIDE, height: CHIP_SIDE, placements, ground: () => level, seed: own });
    return { chip, hash: pixelsHash(chip) };
  });
}

/** Meadows of slightly different roughness, crossed by two smooth tracks that keep between the parking places. */
function meadows(x: number, y: number): number {
  const offTrack = Math.min(
    Math.abs(y - MARGIN - 3 * PITCH - 9 * Math.sin(x / 170)),
    Math.abs(x - MARGIN - 7 * PITCH - 9 * Math.sin(y / 140)),
  );
  return offTrack < 9 ? 0.5 : 1 + 0.16 * Math.sin(x / 130 + 2 * Math.sin(y / 210)) * Math.cos(y / 95 - x / 400);
}

/** A GeoTIFF of complex 16-bit integers. The library writes the header alone: it has no complex type. */
function geoTiffOf(
  { width, height, values, imaginary }: ReturnType<typeof simulate>,
  [eastM, northM]: number[],
): Uint8Array {
  const samples = new Int16Array(2 * values.length);
  const stored = (value: number): number => Math.max(Math.min(Math.round(value * STORED_GRASS), 32767), -32767);
  for (let i = 0; i < values.length; i++) {
    samples[2 * i] = stored(values[i]);
    samples[2 * i + 1] = stored(imaginary[i]);
  }
  const { spacingM } = SIMULATED_GEOMETRY;
  const header = writeArrayBuffer(new Uint8Array(1), {
    width,
    height,
    SamplesPerPixel: 1,
    BitsPerSample: [32],
    SampleFormat: [5],
    StripByteCounts: [samples.byteLength],
    ModelPixelScale: [spacingM.x, spacingM.y, 0],
    ModelTiepoint: [0, 0, 0, CORNER.eastingM + eastM, CORNER.northingM + northM, 0],
    GTModelTypeGeoKey: 1,
    GTRasterTypeGeoKey: 1,
    GTCitationGeoKey: 'Simulated by Trihedral',
    ProjectedCSTypeGeoKey: CORNER.epsg,
  });
  return Buffer.concat([new Uint8Array(header.slice(0, -1)), Buffer.from(samples.buffer).swap16()]);
}

export function simulateScene(layout: Layout): Uint8Array {
  const [width, height] = [layout.columns, layout.rows].map((places) => places * PITCH + 2 * MARGIN);
  return geoTiffOf(
    simulate({ width, height, placements: placementsOf(layout), ground: meadows, seed: layout.seed }),
    layout.errorM,
  );
}

/** Each farm lies somewhere else, so that none is taken for another pass over the same place. */
export const simulateFarmland = (seed: number): Uint8Array =>
  geoTiffOf(simulate(farmland(seed)), [Math.round(20_000 * seed), 0]);

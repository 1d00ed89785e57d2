// What is known of the radar that made a chip: from its file where that says, and otherwise from its pixels.
import { radians } from '../../src-preload/shared/geometry.ts';
import { ASSUMED_GEOMETRY } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import { turnedSpacingM } from '../preprocess/orientation.ts';
import { LIGHT_SPEED_M_PER_S } from '../imagery/geolocation/earth.ts';
import type { Clutter } from './clutter.ts';
import type { Frame } from './frame.ts';
import type { Aperture, Field } from './model.ts';
import { bandOf, bandOfSpeckle, type PlacedBand, type Witness } from './spectrum.ts';

export interface Radar {
  aperture: Aperture & { range: PlacedBand; cross: PlacedBand };
  spacingM: { range: number; cross: number };
  /** How many times the clutter's power a centre needs for its α to be told. Infinite where none can be. */
  alphaContrast: number;
  assumed: string[];
}

/** X band at one-foot resolution, as most target chips are. They scale lengths and angles, and do not change the fit. */
const ASSUMED_FREQUENCY_HZ = 9.6e9;
const ASSUMED_SPACING_M = 0.2;

/** Under this relative bandwidth, α tilts the spectrum by less than the error in its taper. */
const MIN_ALPHA_BANDWIDTH = 0.15;

/** The canonical values of α are 0.5 apart, so it is fitted only where its standard error is under this. */
const MAX_ALPHA_ERROR = 0.2;

/** A tapered band's frequencies spread about its middle by about this share of its width. */
const BAND_SPREAD = 0.2;

function radarOf({ radar = {}, imaginary }: Chip, { geometry }: Frame, field: Field, of: Witness): Radar {
  const { x, y } = turnedSpacingM(geometry) ?? { x: ASSUMED_SPACING_M, y: ASSUMED_SPACING_M };
  const spacingM = { range: y, cross: x };
  const foreshortening = geometry.plane === 'ground' ? Math.cos(radians(geometry.depressionDeg ?? 0)) : 1;
  const cyclesPerPixel = (hertz: number): number => (2 * hertz * spacingM.range * foreshortening) / LIGHT_SPEED_M_PER_S;
  const statedWidth = geometry.spacingM && radar.bandwidthHz && cyclesPerPixel(radar.bandwidthHz);

  const range = imaginary ? bandOf(field, 'range', of, statedWidth) : bandOfSpeckle(field, 'range');
  const cross = imaginary ? bandOf(field, 'cross', of) : bandOfSpeckle(field, 'cross');
  const carrier = cyclesPerPixel(radar.centreFrequencyHz ?? ASSUMED_FREQUENCY_HZ);

  const relativeBandwidth = imaginary && geometry.spacingM && radar.centreFrequencyHz ? range.width / carrier : 0;
  // At 2, the band would reach down to zero frequency: the file is wrong.
  const tellsAlpha = relativeBandwidth >= MIN_ALPHA_BANDWIDTH && relativeBandwidth < 2;
  const alphaContrast = tellsAlpha ? 0.5 / (MAX_ALPHA_ERROR * BAND_SPREAD * relativeBandwidth) ** 2 : Infinity;

  const assumed = [];
  if (imaginary) {
    if (!geometry.spacingM) assumed.push(`${ASSUMED_SPACING_M} m pixels`);
    if (!radar.centreFrequencyHz) assumed.push(`a centre frequency of ${ASSUMED_FREQUENCY_HZ / 1e9} GHz`);
    if (!geometry.rangeDirection) assumed.push(`range growing ${ASSUMED_GEOMETRY.rangeDirection}`);
  }
  return { aperture: { range, cross, carrier }, spacingM, alphaContrast, assumed };
}

/**
 * Clutter nearly always shows the band. Where it is white, the band is either full and untapered or hidden by noise, and
 * the target's own spectrum is offered too. Lines distort that across range, so it is also offered with square resolution.
 */
export function possibleRadars(chip: Chip, frame: Frame, field: Field, clutter: Clutter): Radar[] {
  const radar = radarOf(chip, frame, field, 'clutter');
  const isWhite = [radar.aperture.range, radar.aperture.cross].some(({ taper }) => taper.length === 0);
  if (!chip.imaginary || !(isWhite || clutter.isNegligible)) return [radar];
  const ofTarget = radarOf(chip, frame, field, 'target');
  const { aperture } = ofTarget;
  return [radar, ofTarget, { ...ofTarget, aperture: { ...aperture, cross: { ...aperture.range, offset: 0 } } }];
}

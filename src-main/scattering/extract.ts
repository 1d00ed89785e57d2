import { least } from 'd3-array';
import { degrees, nearestAxis } from '../../src-preload/shared/geometry.ts';
import { ASSUMED_GEOMETRY, type Box, type Scatterer, type Scattering } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { MAX_CHIP_SIDE, type Chip } from '../imagery/chip.ts';
import { LIGHT_SPEED_M_PER_S } from '../imagery/geolocation/earth.ts';
import { amplitudeOf, type Pixels } from '../imagery/pixels.ts';
import { clutterOf } from './clutter.ts';
import { Frame, shiftSpectrum } from './frame.ts';
import { draw, emptyField, peakOf, type Field } from './model.ts';
import { pursue, type Found } from './pursuit.ts';
import { possibleRadars, type Radar } from './radar.ts';

export interface Extraction extends Scattering {
  /** The image of the centres alone: complex for a complex chip, and otherwise amplitude. */
  reconstruction: Pixels;
}

/** A smaller chip holds too little ground to show the point response and the clutter's level. */
const MIN_SIDE = 16;

/** Energy is counted over this many pixels each way, in the middle, so that chips of different sizes compare. */
export const MEASURED_SIDE = 64;

/** Enough centres to tell which point response suits a target. */
const TRIAL_COUNT = 8;

/** With less contrast a chip is blank. Speckle alone gives a complex one more; a picture may have been remapped to little. */
const MIN_CONTRAST = { complex: 5, magnitude: 1.05 };

/** A centre this many pixels outside a tight box still belongs to its target. A neighbour may be hardly further. */
const BOX_MARGIN = 1.5;

/** A box runs along pixels' edges, and a centre's place counts from the middle of the first pixel. */
export const liesIn = ([x0, y0, x1, y1]: Box, x: number, y: number): boolean =>
  Math.max(x0 - x - 0.5, x + 0.5 - x1, y0 - y - 0.5, y + 0.5 - y1) <= BOX_MARGIN;

function check({ width, height, values, imaginary }: Chip): void {
  const size = `it is ${width} × ${height} pixels, and scatterers need`;
  if (Math.min(width, height) < MIN_SIDE) throw new UserError(`${size} at least ${MIN_SIDE} each way`);
  if (Math.max(width, height) > MAX_CHIP_SIDE) throw new UserError(`${size} at most ${MAX_CHIP_SIDE} each way`);
  let missing = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i] + (imaginary?.[i] ?? 0))) missing++;
  if (missing > 0) {
    throw new UserError(
      `it has no data (NaN) in ${missing} of its pixels, and a fit across a gap would invent centres`,
    );
  }
}

/** The mean power of the middle of a field. */
function measuredPower({ rows, columns, real, imaginary }: Field): number {
  const [height, width] = [Math.min(rows, MEASURED_SIDE), Math.min(columns, MEASURED_SIDE)];
  let energy = 0;
  for (let row = 0; row < height; row++) {
    const start = (row + ((rows - height) >> 1)) * columns + ((columns - width) >> 1);
    for (let i = start; i < start + width; i++) energy += real[i] * real[i] + imaginary[i] * imaginary[i];
  }
  return energy / (height * width);
}

/** A centre in the chip's own frame and in physical units. */
function scattererOf(centre: Found, frame: Frame, { aperture, spacingM }: Radar): Scatterer {
  const { row, column, length } = centre;
  const [x, y] = frame.place(row, column);
  const turn = Math.atan2(centre.flash / spacingM.cross, aperture.carrier / spacingM.range);
  const rise = (-Math.tan(turn) * length * spacingM.cross) / spacingM.range / 2;
  const [before, after] = [-1, 1].map((side) => frame.place(row + side * rise, column + (side * length) / 2));
  const carried = 2 * Math.PI * (aperture.range.offset * row + aperture.cross.offset * column);
  const phase = Math.atan2(centre.imaginary, centre.real) + carried - (centre.alpha * Math.PI) / 2;
  return {
    x,
    y,
    amplitude: peakOf(centre, aperture),
    coefficient: Math.hypot(centre.real, centre.imaginary),
    phaseDeg: degrees(Math.atan2(Math.sin(phase), Math.cos(phase))),
    lengthM: (length * spacingM.cross) / Math.cos(turn),
    orientationDeg: length > 0 ? degrees(turn) : null,
    ends: length > 0 ? [...before, ...after] : null,
    gammaS: length > 0 ? null : (centre.fade * spacingM.cross) / (Math.PI * LIGHT_SPEED_M_PER_S),
    // An α that was not fitted is still exactly where it started.
    alpha: centre.alpha || null,
    aboveClutter: centre.aboveClutter,
  };
}

/**
 * Fits attributed scattering centres to a complex chip, or bright points to a magnitude one. It finds `count` of them,
 * or without a count, all that stand above the clutter. With a `box`, only its own target's are found.
 */
export function extractScatterers(chip: Chip, count?: number, box?: Box): Extraction {
  check(chip);
  const coherent = chip.imaginary !== undefined;
  // A bright point has no orientation, and a magnitude is sampled too coarsely to be turned without loss.
  const { rangeDirection = ASSUMED_GEOMETRY.rangeDirection } = chip.geometry;
  const geometry = coherent ? chip.geometry : { ...chip.geometry, rangeDirection: nearestAxis(rangeDirection) };
  const frame = new Frame(chip.width, chip.height, geometry);
  // The model has the usual sign of phase, of which the other is the conjugate.
  const inUsualSign = (pixels: Pixels): Pixels =>
    chip.radar?.phaseSign ? { ...pixels, imaginary: pixels.imaginary?.map((value) => -value) } : pixels;
  const field = frame.fieldOf(coherent ? inUsualSign(chip) : { values: amplitudeOf(chip, chip.geometry.scale) });
  const [power, clutter] = [measuredPower(field), clutterOf(field)];
  const isBlank = clutter.contrast < MIN_CONTRAST[coherent ? 'complex' : 'magnitude'];
  const area = box && ((row: number, column: number): boolean => liesIn(box, ...frame.place(row, column)));
  const fit = (residual: Field, { aperture, alphaContrast }: Radar, wanted?: number): Found[] => {
    shiftSpectrum(residual, -aperture.range.offset, -aperture.cross.offset);
    const search = { aperture, clutter, coherent, alphaPower: alphaContrast * clutter.power, count: wanted, area };
    return isBlank ? [] : pursue(residual, search);
  };

  const leftBy = (candidate: Radar): number => {
    const residual = structuredClone(field);
    fit(residual, candidate, TRIAL_COUNT);
    return measuredPower(residual);
  };
  const radars = possibleRadars(chip, frame, field, clutter);
  const radar = radars.length > 1 ? least(radars, leftBy)! : radars[0];
  const { aperture } = radar;
  const centres = fit(field, radar, count);

  const drawn = emptyField(field.rows, field.columns);
  draw(drawn, centres, aperture);
  shiftSpectrum(drawn, aperture.range.offset, aperture.cross.offset);
  const reconstruction = frame.pixelsOf(drawn);
  const scatterers = centres.map((centre) => scattererOf(centre, frame, radar));
  scatterers.sort((a, b) => b.amplitude - a.amplitude);
  return {
    kind: coherent ? 'asc' : 'bright-points',
    explained: Math.max(1 - measuredPower(field) / power, 0) || 0,
    clutterShare: Math.min(clutter.power / power, 1) || 0,
    centres: coherent ? scatterers : scatterers.map((point) => ({ ...point, phaseDeg: null, gammaS: null })),
    assumed: radar.assumed,
    reconstruction: coherent ? inUsualSign(reconstruction) : { ...reconstruction, imaginary: undefined },
  };
}

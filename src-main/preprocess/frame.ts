// A class's geometry, and how a chip of another geometry maps onto it.
import { median, mode } from 'd3-array';
import { radians } from '../../src-preload/shared/geometry.ts';
import { ASSUMED_GEOMETRY, type Geometry, type Plane } from '../../src-preload/shared/terms.ts';
import { turnedSpacingM } from './orientation.ts';

/** The geometry in which a class is learned and scored. The radar is always at the bottom. */
export interface Frame {
  plane: Plane;
  depressionDeg?: number;
  crossRangeSpacingM?: number;
  rangeSpacingM?: number;
  /** Pixels of that spacing that make one pixel of the field. Above 1 for large targets, below for small ones. */
  zoom: number;
}

export interface Warp {
  /** Chip pixels per field pixel. */
  crossRange: number;
  range: number;
  /** How much longer the shadow would be at the class's depression, measured from the target's centre. */
  shadow: number;
}

/** Warps are rounded to steps of this ratio, under half a pixel at a window's edge, so that classes can share one. */
const WARP_STEP = 1.02;

/** The way from a target's centre to the end of its shadow is partly footprint, so it grows as this power of the cast. */
const SHADOW_POWER = 0.4;

function ownFrame(geometry: Geometry): Frame {
  const { plane = ASSUMED_GEOMETRY.plane, depressionDeg } = geometry;
  const spacingM = turnedSpacingM(geometry);
  return { plane, depressionDeg, crossRangeSpacingM: spacingM?.x, rangeSpacingM: spacingM?.y, zoom: 1 };
}

/** The commonest plane, and the middle spacing and depression of the chips in it that state them. */
export function frameOf(geometries: Geometry[]): Frame {
  const all = geometries.map(ownFrame);
  const plane = mode(all, (frame) => Number(frame.plane === 'ground')) ? 'ground' : 'slant';
  const frames = all.filter((frame) => frame.plane === plane);
  return {
    plane,
    depressionDeg: median(frames, (frame) => frame.depressionDeg),
    crossRangeSpacingM: median(frames, (frame) => frame.crossRangeSpacingM),
    rangeSpacingM: median(frames, (frame) => frame.rangeSpacingM),
    zoom: 1,
  };
}

/** What only one side states is taken to hold for both. */
export function warpOf(geometry: Geometry, frame: Frame): Warp {
  const chip = ownFrame(geometry);
  const ratio = (a?: number, b?: number): number => (a && b ? a / b : 1);
  const rounded = (value: number): number => WARP_STEP ** Math.round(Math.log(value) / Math.log(WARP_STEP));
  const chipDepression = radians(chip.depressionDeg ?? frame.depressionDeg ?? 0);
  const classDepression = radians(frame.depressionDeg ?? chip.depressionDeg ?? 0);
  const foreshortening =
    (chip.plane === 'slant' ? Math.cos(chipDepression) : 1) / (frame.plane === 'slant' ? Math.cos(classDepression) : 1);
  const cast = ratio(Math.tan(chipDepression), Math.tan(classDepression));
  return {
    crossRange: frame.zoom * rounded(ratio(frame.crossRangeSpacingM, chip.crossRangeSpacingM)),
    range: frame.zoom * rounded(ratio(frame.rangeSpacingM, chip.rangeSpacingM) * foreshortening),
    shadow: rounded(cast ** SHADOW_POWER),
  };
}

/** Whether a chip is brought to the same scale in both. */
export function framesAgree(one: Frame, other: Frame): boolean {
  const { plane, depressionDeg, crossRangeSpacingM: x, rangeSpacingM: y } = one;
  const geometry = { plane, depressionDeg, spacingM: x && y ? { x, y } : undefined };
  const [first, second] = [one, other].map((frame) => warpOf(geometry, frame));
  return first.crossRange === second.crossRange && first.range === second.range;
}

// What the network sees of a chip: its amplitude and its scattering map, in a class's geometry.
import { radians } from '../../../src-preload/shared/geometry.ts';
import type { Chip } from '../../imagery/chip.ts';
import { scatteringMap } from '../../scattering/map.ts';
import { tf, type Tensor4D } from '../../tensor/tensorflow.ts';
import { warpedAmplitude } from '../../preprocess/upright.ts';
import { centreOf } from '../../preprocess/centre.ts';
import { FIELD_SIDE, fieldsOf, placeOf } from '../registered/field.ts';
import { frameOf, warpOf, type Frame } from '../../preprocess/frame.ts';
import { levelsOf } from '../../preprocess/levels.ts';
import { zoomed } from '../registered/zoom.ts';
import type { Preset } from './presets.ts';

/** [side + 2 · MAX_SHIFT, the same, 2]: amplitude and scattering map, with room to be shifted. */
export type Input = Float32Array;

export const MAX_SHIFT = 3;

/** An input as it is shown to the network: moved by whole pixels, and perhaps with left and right swapped. */
export interface View {
  input: Input;
  x?: number;
  y?: number;
  mirrored?: boolean;
}

/** Another aspect of a target, as far as it can be made from one chip. */
export interface Pose {
  mirrored?: boolean;
  turnDeg?: number;
}

/** Beside a field the map is kept faint: bright points flicker with aspect, and at full weight they cost accuracy. */
const MAP_PEAK = 0.25;

const maps = new WeakMap<Chip, Uint8Array>();

/** The square root of a chip's scattering map. Fitting costs more than the network does, so it is kept with the chip. */
function mapOf(chip: Chip): Chip {
  if (!maps.has(chip)) {
    const toned = scaled(chip.scatteringMap?.slice() ?? scatteringMap(chip)).map((value) => 255 * Math.sqrt(value));
    maps.set(chip, new Uint8Array(toned));
  }
  const { width, height, geometry } = chip;
  return { width, height, values: maps.get(chip)!, geometry: { ...geometry, scale: 'amplitude' } };
}

/** In place, so that the greatest value is `peak`. Nodata becomes 0. */
function scaled(values: Float32Array, peak = 1): Float32Array {
  let greatest = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > greatest && values[i] < Infinity) greatest = values[i];
  for (let i = 0; i < values.length; i++) values[i] = values[i] > 0 ? peak * Math.min(values[i] / greatest, 1) : 0;
  return values;
}

/** The square of `side` whose top left pixel is at `corner` in rows that start `stride` apart. */
function cut(values: Float32Array, stride: number, corner: number, side: number): Float32Array {
  const square = new Float32Array(side * side);
  for (let y = 0; y < side; y++) square.set(values.subarray(corner + y * stride, corner + y * stride + side), y * side);
  return square;
}

/** Without a map, its channel is blank. */
function interleaved(amplitude: Float32Array, map?: Float32Array): Input {
  const input = new Float32Array(2 * amplitude.length);
  for (let i = 0; i < amplitude.length; i++) {
    input[2 * i] = amplitude[i];
    if (map) input[2 * i + 1] = map[i];
  }
  return input;
}

/** A square of `side`, with a margin of MAX_SHIFT that is taken from its opposite edges. */
function wrapped(square: Float32Array, side: number): Float32Array {
  const wide = side + 2 * MAX_SHIFT;
  const source = (place: number): number => (place - MAX_SHIFT + side) % side;
  return new Float32Array(wide * wide).map((_, i) => square[source(Math.floor(i / wide)) * side + source(i % wide)]);
}

/**
 * As published, but cropped: a resized chip would let its size give its class away. So would a margin that is ground in
 * a large chip and blank in a small one.
 */
function centralInput(chip: Chip, frame: Frame, { side, scattering }: Preset): Input {
  const warp = warpOf(chip.geometry, frame);
  const channelOf = (image: Chip): Float32Array => wrapped(scaled(warpedAmplitude(image, warp, side)), side);
  return interleaved(channelOf(chip), scattering === 'on' ? channelOf(mapOf(chip)) : undefined);
}

/** The square of the map that lies about the target's centre, as its field does. */
function centredMap(chip: Chip, frame: Frame, side: number): Float32Array {
  const warp = warpOf(chip.geometry, frame);
  const levels = levelsOf(chip, warp);
  const centre = centreOf(levels);
  const [x, y] = [centre.x - Math.floor(levels.width / 2), centre.y - Math.floor(levels.height / 2)];
  const margin = Math.max(Math.abs(x), Math.abs(y));
  const wide = side + 2 * margin;
  const map = cut(warpedAmplitude(mapOf(chip), warp, wide), wide, (margin + y) * wide + margin + x, side);
  return scaled(map, MAP_PEAK);
}

/** The geometry in which a class of these chips is seen. A field zooms, so that a ship fits it as a vehicle does. */
export function frameFor(chips: Chip[], { view }: Preset): Frame {
  const frame = frameOf(chips.map(({ geometry }) => geometry));
  return view === 'centred' ? zoomed(frame, chips) : frame;
}

export function inputsOf(chips: Chip[], frame: Frame, preset: Preset): Input[] {
  if (preset.view === 'central') return chips.map((chip) => centralInput(chip, frame, preset));
  const side = preset.side + 2 * MAX_SHIFT;
  return fieldsOf(chips, frame).map((field, i) =>
    interleaved(
      cut(field, FIELD_SIDE, placeOf(-side / 2, -side / 2), side),
      preset.scattering === 'on' ? centredMap(chips[i], frame, side) : undefined,
    ),
  );
}

/** Returns turn about the centre. The shadow, which is negative, still falls away from the radar, so it shears. */
export function posed(input: Input, { mirrored, turnDeg }: Pose): View {
  if (!turnDeg) return { input, mirrored };
  const side = Math.sqrt(input.length / 2);
  const [cos, sin] = [Math.cos(radians(turnDeg)), Math.sin(radians(turnDeg))];
  const valueAt = (x: number, y: number, channel: number): number => {
    if (x < 0 || y < 0 || x >= side - 1 || y >= side - 1) return 0;
    const column = Math.floor(x);
    const row = Math.floor(y);
    const at = 2 * (row * side + column) + channel;
    const upper = input[at] + (x - column) * (input[at + 2] - input[at]);
    const lower = input[at + 2 * side] + (x - column) * (input[at + 2 * side + 2] - input[at + 2 * side]);
    return upper + (y - row) * (lower - upper);
  };
  const turned = new Float32Array(input.length);
  const half = side / 2;
  for (let y = -half, to = 0; y < half; y++) {
    for (let x = -half; x < half; x++) {
      const fromX = half + cos * x - sin * y;
      const fromY = half + sin * x + cos * y;
      turned[to++] = Math.max(valueAt(fromX, fromY, 0), 0) + Math.min(valueAt(half + x, half + y + sin * x, 0), 0);
      turned[to++] = valueAt(fromX, fromY, 1);
    }
  }
  return { input: turned, mirrored };
}

/** [views, side, side, 2]. */
export function batchOf(views: View[], side: number): Tensor4D {
  const values = new Float32Array(views.length * side * side * 2);
  const stride = side + 2 * MAX_SHIFT;
  let to = 0;
  for (const { input, x = 0, y = 0, mirrored } of views) {
    for (let row = 0; row < side; row++) {
      let from = 2 * ((row + MAX_SHIFT + y) * stride + MAX_SHIFT + x + (mirrored ? side - 1 : 0));
      for (let column = 0; column < side; column++, from += mirrored ? -2 : 2) {
        values[to++] = input[from];
        values[to++] = input[from + 1];
      }
    }
  }
  return tf.tensor4d(values, [views.length, side, side, 2]);
}

import { range, sum } from 'd3-array';
import { UserError } from '../../errors.ts';
import type { Lesson } from '../recogniser.ts';
import { expectationOf } from './expectation.ts';
import { fieldsOf, valueAt, type Field } from './field.ts';
import { frameOf, radians } from '../frame.ts';
import type { RegisteredPart } from './part.ts';
import { merged, prototypesOf, type Prototype } from './prototypes.ts';
import type { RegisteredSettings } from './settings.ts';
import { extentOf, Window } from './window.ts';

/** Chips are merged into the prototypes this many at a time, so that time grows linearly and memory not at all. */
const BATCH_CHIPS = 320;

/** Up to this many chips, each is a prototype. Past it, every second chip adds one. */
const UNMERGED_CHIPS = 32;

/** A class with few prototypes fills the gaps between their aspects with turned copies, up to this many atoms. */
const ATOM_BUDGET = 256;
const TURN_STEP_DEG = 7;
const MAX_TURN_STEPS = 4;

/** So many chips show what the class can expect of one that it has not seen. */
const CALIBRATION_CHIPS = 96;

/** The window's samples if the target turned on the spot. Its shadow still falls away from the radar, so it shears. */
export function turned(field: Field, degrees: number, window: Window): number[] {
  const [cos, sin] = [Math.cos(radians(degrees)), Math.sin(radians(degrees))];
  const samples = window.points.map(
    ({ x, y }) =>
      Math.max(valueAt(field, cos * x - sin * y, sin * x + cos * y), 0) + Math.min(valueAt(field, x, y + sin * x), 0),
  );
  const length = Math.sqrt(sum(samples, (value) => value ** 2)) || 1;
  return samples.map((value) => value / length);
}

function atomsOf(prototypes: Prototype[], window: Window): Float32Array {
  const steps = Math.min(Math.floor((ATOM_BUDGET / prototypes.length - 1) / 2), MAX_TURN_STEPS);
  const turnsDeg = [0, ...range(1, steps + 1).flatMap((step) => [step * TURN_STEP_DEG, -step * TURN_STEP_DEG])];
  const atoms = new Float32Array(turnsDeg.length * prototypes.length * window.size);
  turnsDeg.forEach((degrees, turn) =>
    prototypes.forEach(({ field }, i) =>
      atoms.set(turned(field, degrees, window), (turn * prototypes.length + i) * window.size),
    ),
  );
  return atoms;
}

export function learn({
  chips,
  earlier,
  settings,
  onProgress,
}: Lesson<RegisteredPart, RegisteredSettings>): RegisteredPart {
  const frame = earlier?.frame ?? frameOf(chips.map((chip) => chip.geometry));
  const earlierChips = sum(earlier?.chipCounts ?? []);
  let prototypes = earlier ? prototypesOf(earlier) : [];
  let chipCount = earlierChips;
  let window: Window | undefined;
  const calibration: Field[] = [];

  for (let first = 0; first < chips.length; first += BATCH_CHIPS) {
    const fields = fieldsOf(chips.slice(first, first + BATCH_CHIPS), frame).filter((field) => field.some(Boolean));
    if (fields.length === 0) continue;
    window ??= new Window(earlier?.extent ?? extentOf(fields));
    chipCount += fields.length;
    calibration.push(...fields.slice(0, CALIBRATION_CHIPS - calibration.length));
    const wanted = Math.min(Math.ceil((Math.max(chipCount, UNMERGED_CHIPS) + UNMERGED_CHIPS) / 2), settings.prototypes);
    prototypes = merged([...prototypes, ...fields.map((field) => ({ field, chipCount: 1 }))], wanted, window);
    onProgress?.(Math.min((first + BATCH_CHIPS) / chips.length, 1));
  }
  if (!window) {
    if (earlier) return earlier;
    throw new UserError('Every chip of this class is blank at its centre, so there is nothing to learn.');
  }

  const learned = {
    frame,
    extent: window.extent,
    chipCounts: Float32Array.from(prototypes, (prototype) => prototype.chipCount),
    atoms: atomsOf(prototypes, window),
  };
  const measured = { fields: calibration, chipCount: chipCount - earlierChips };
  return { ...learned, expected: expectationOf(learned, measured, earlier) };
}

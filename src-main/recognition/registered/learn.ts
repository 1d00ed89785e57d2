import { range } from 'd3-array';
import { UserError } from '../../errors.ts';
import { frameOf } from '../../preprocess/frame.ts';
import type { TrainingInput } from '../recogniser.ts';
import { expectationOf } from './expectation.ts';
import { fieldsOf, type Field } from './field.ts';
import { chipCountOf, type RegisteredPart } from './part.ts';
import { merged, prototypesOf, type Prototype } from './prototypes.ts';
import type { RegisteredSettings } from './settings.ts';
import { turned } from './turn.ts';
import { extentOf, Window } from './window.ts';
import { zoomed } from './zoom.ts';

/** Chips are merged into the prototypes this many at a time, so that time grows linearly and memory not at all. */
const BATCH_CHIPS = 320;

/** Up to this many chips, each is a prototype. Past it, every second chip adds one. */
const UNMERGED_CHIPS = 32;

/** A class with few prototypes fills the gaps between their aspects with turned copies, up to this many atoms. */
const ATOM_BUDGET = 256;
const TURN_STEP_DEG = 8;
const MAX_TURN_STEPS = 5;

/** So many chips show the class its window, and what it can expect of a chip that it has not seen. */
const SAMPLE_CHIPS = 96;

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
}: TrainingInput<RegisteredPart, RegisteredSettings>): RegisteredPart {
  const frame = earlier?.frame ?? zoomed(frameOf(chips.map((chip) => chip.geometry)), chips);
  const earlierChips = earlier ? chipCountOf(earlier) : 0;
  let prototypes = earlier ? prototypesOf(earlier) : [];
  let chipCount = earlierChips;
  let window: Window | undefined;
  const calibration: Field[] = [];

  for (let first = 0; first < chips.length; first += BATCH_CHIPS) {
    const fields = fieldsOf(chips.slice(first, first + BATCH_CHIPS), frame).filter((field) => field.some(Boolean));
    if (fields.length === 0) continue;
    window ??= new Window(extentOf(fields.slice(0, SAMPLE_CHIPS), earlier?.extent));
    chipCount += fields.length;
    calibration.push(...fields.slice(0, SAMPLE_CHIPS - calibration.length));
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

// Learns one layer of a class's views.
import { range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Frame } from '../../preprocess/frame.ts';
import { blended, calibrationOf } from './calibration.ts';
import { chipCountOf, ESTABLISHED_CHIPS, type CalibratedViews, type Views } from './class-model.ts';
import { looksOf, type Field, type Layer } from './field.ts';
import { merged, prototypesOf, type Prototype } from './prototypes.ts';
import { turned } from './turn.ts';
import { extentOf, Window, type Extent } from './window.ts';

/** Chips are merged into the prototypes this many at a time, so that time grows linearly and memory not at all. */
const BATCH_CHIPS = 320;

/** A class with few prototypes fills the gaps between their aspects with turned copies, up to this many atoms. */
const ATOM_BUDGET = 256;
const TURN_STEP_DEG = 8;
const MAX_TURN_STEPS = 5;

/** So many chips show the class its window, and what it can expect of a chip that it has not seen. */
const SAMPLE_CHIPS = 96;

export interface ViewsInput {
  chips: Chip[];
  /** For each chip. Look-alikes share a number. */
  groups: number[];
  frame: Frame;
  earlier?: CalibratedViews;
  maxPrototypes: number;
}

/** Each chip of a provisional class is a prototype. After that, every second chip adds one. */
const prototypesFor = (chipCount: number, most: number): number =>
  Math.min(Math.ceil((Math.max(chipCount, ESTABLISHED_CHIPS) + ESTABLISHED_CHIPS) / 2), most);

function viewsOf(prototypes: Prototype[], window: Window): Views {
  const steps = Math.min(Math.floor((ATOM_BUDGET / prototypes.length - 1) / 2), MAX_TURN_STEPS);
  const turnsDeg = [0, ...range(1, steps + 1).flatMap((step) => [step * TURN_STEP_DEG, -step * TURN_STEP_DEG])];
  const atoms = new Float32Array(turnsDeg.length * prototypes.length * window.size);
  turnsDeg.forEach((degrees, turn) =>
    prototypes.forEach(({ field }, i) =>
      atoms.set(turned(field, degrees, window), (turn * prototypes.length + i) * window.size),
    ),
  );
  return { extent: window.extent, chipCounts: Float32Array.from(prototypes, ({ chipCount }) => chipCount), atoms };
}

/** With the places of the chips that were not blank, and nothing where all were. */
export function learnViews(layer: Layer, input: ViewsInput): { views: CalibratedViews; learned: number[] } | undefined {
  const { chips, groups, frame, earlier, maxPrototypes } = input;
  let prototypes = earlier ? prototypesOf(earlier) : [];
  let chipCount = earlier ? chipCountOf(earlier) : 0;
  let window: Window | undefined;
  const sample = new Map<number, Field>();
  const learned: number[] = [];

  for (let first = 0; first < chips.length; first += BATCH_CHIPS) {
    const added = looksOf(chips.slice(first, first + BATCH_CHIPS), frame, layer)
      // Only a box is sure enough of what is a neighbour to leave it out of the class.
      .map(({ plain, masked = plain }, i): Prototype => ({
        field: chips[first + i].box ? masked : plain,
        chipCount: 1,
        members: [first + i],
      }))
      .filter(({ field }) => field.some(Boolean));
    if (added.length === 0) continue;
    window ??= new Window(
      extentOf(
        added.slice(0, SAMPLE_CHIPS).map(({ field }) => field),
        earlier?.extent,
      ),
    );
    chipCount += added.length;
    for (const { field, members } of added) {
      learned.push(members[0]);
      if (sample.size < SAMPLE_CHIPS) sample.set(groups[members[0]], field);
    }
    prototypes = merged([...prototypes, ...added], prototypesFor(chipCount, maxPrototypes), window);
  }
  if (!window) return undefined;

  const views = viewsOf(prototypes, window);
  const heldOut = [...sample].map(([group, field]) => ({
    field,
    shares: prototypes.map(({ members }) => members.filter((chip) => groups[chip] === group).length),
  }));
  const groupCount = new Set(learned.map((chip) => groups[chip])).size;
  return { views: { ...views, expected: calibrationOf(views, heldOut, groupCount, earlier) }, learned };
}

/** One set of views from two of the same frame. `commonShare` of the other's chips are in the first too. */
export function joinedViews(
  one: CalibratedViews,
  other: CalibratedViews,
  maxPrototypes: number,
  commonShare: number,
): CalibratedViews {
  const wider = (side: keyof Extent): number => Math.max(one.extent[side], other.extent[side]);
  const window = new Window({ across: wider('across'), above: wider('above'), below: wider('below') });
  const counts = [chipCountOf(one), chipCountOf(other)];
  const total = counts[0] + (1 - commonShare) * counts[1];
  const prototypes = merged(
    [...prototypesOf(one), ...prototypesOf(other)],
    prototypesFor(total, maxPrototypes),
    window,
  );
  const views = viewsOf(prototypes, window);
  return {
    ...views,
    chipCounts: views.chipCounts.map((count) => (count * total) / (counts[0] + counts[1])),
    expected: blended(one.expected, counts[0], other.expected, counts[1]),
  };
}

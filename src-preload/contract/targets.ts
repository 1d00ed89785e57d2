// The commands that Scenes, Chips and the command line share. Each is one step of undo.
import { oc } from '@orpc/contract';
import * as z from 'zod';
import { MAX_NOTE_LENGTH } from '../shared/constants.ts';
import { Box, ClassName, Corners, Geometry, Role } from '../shared/terms.ts';

export const TargetOrigin = z.enum(['imported', 'drawn', 'detected']);
export type TargetOrigin = z.infer<typeof TargetOrigin>;

/** Sets a target aside with no class: out of training, and out of the queue. Dismissing one is `not-target`. */
export const Mark = z.enum(['unsure', 'not-target']);
export type Mark = z.infer<typeof Mark>;

export const TargetDecision = z.enum(['open', 'labelled', ...Mark.options]);
export type TargetDecision = z.infer<typeof TargetDecision>;

/** How a decision was made. An `accepted` prediction trains only once it is sent to training, and never tests. */
export const Provenance = z.enum(['manual', 'imported', 'accepted']);
export type Provenance = z.infer<typeof Provenance>;

export const Command = z.discriminatedUnion('kind', [
  /** A new name makes a new class, and null reopens a target and drops what was ruled out.
   * With `keepLabels`, one that has a class keeps it. */
  z.object({ kind: z.literal('label'), name: ClassName.nullable(), keepLabels: z.boolean().optional() }),
  /** Settles each open target as the live model names it. It is refused if `version` is not the live one. */
  z.object({ kind: z.literal('accept'), version: z.int().optional() }),
  /** Takes up discovery's suggestion for open targets. Where the live model names them so too, that is an `accept`. */
  z.object({ kind: z.literal('suggestion'), name: ClassName }),
  /** Labels each open target as the class that the live model says it possibly is. That is a person's label, and teaches. */
  z.object({ kind: z.literal('affirm') }),
  /** "This is not an X", which teaches the model. With no name, X is what the live model names or offers for each. */
  z.object({ kind: z.literal('rule-out'), name: ClassName.optional() }),
  z.object({ kind: z.literal('mark'), decision: Mark }),
  /** Stands by each decision, so that it is flagged no more. */
  z.object({ kind: z.literal('confirm') }),
  /** Null leaves the choice to the app. */
  z.object({ kind: z.literal('role'), role: Role.nullable() }),
  /** Sends targets to training. An open one goes as the class that the live model names. */
  z.object({ kind: z.literal('teach'), version: z.int().optional() }),
  /** An empty text takes the note off. */
  z.object({ kind: z.literal('note'), text: z.string().max(MAX_NOTE_LENGTH) }),
  /** Sets these fields, except where a chip's file states them. Null goes back to the geometry that it came with. */
  z.object({ kind: z.literal('geometry'), geometry: Geometry.nullable() }),
  /** Source files stay, and undo brings the targets back. */
  z.object({ kind: z.literal('remove') }),
]);
export type Command = z.infer<typeof Command>;

export const Outcome = z.object({
  /** Null where nothing changed. */
  step: z.int().nullable(),
  /** What happened, and what was left alone, in whole sentences. */
  text: z.string(),
  /** The targets that changed. */
  ids: z.array(z.int()),
});
export type Outcome = z.infer<typeof Outcome>;

/** An oriented box comes with its upright one, about which the chip is cut. */
const Shape = z.object({ box: Box, corners: Corners.nullish() });
export type Shape = z.infer<typeof Shape>;

/** Calls take effect in the order in which they were sent. */
export const targets = {
  change: oc.input(z.object({ ids: z.array(z.int()), command: Command })).output(Outcome),
  /** Adds a target to a scene, and in the same step gives it the command. Its id comes first in the outcome. */
  draw: oc.input(Shape.extend({ sceneId: z.int(), command: Command.optional() })).output(Outcome),
  /** The target keeps its id and decision, and its chip is cut anew. */
  move: oc.input(Shape.extend({ id: z.int() })).output(Outcome),
  /** `text` is the step's name, and null means that there is none. With `step`, no other step is undone. */
  undo: oc.input(z.object({ step: z.int().optional() }).optional()).output(Outcome.nullable()),
  redo: oc.output(Outcome.nullable()),
  /** How many chips are kept for undo alone. */
  erasable: oc.output(z.int()),
  /** Erases those for good, with every step of undo, and counts them. */
  erase: oc.output(z.int()),
};

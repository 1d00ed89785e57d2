// Every change to targets, labels and classes leaves the page through here, from any workspace.
import { onMount } from 'svelte';
import type { Command, Outcome } from '../../src-preload/contract/targets.ts';
import { api } from '../core/api.ts';
import { holdInput } from '../core/input.ts';
import { status } from '../core/status.svelte.ts';
import { attempt, toast } from '../core/toasts.svelte.ts';

let lastCommand: Promise<unknown> = Promise.resolve();

/** Keys come faster than answers, and each command must find what the one before it saved. A failure is shown. */
function send<T>(command: () => Promise<T>): Promise<T | undefined> {
  const project = status.projectPath;
  const sent = lastCommand.then(() => (project === status.projectPath ? attempt(command) : undefined));
  lastCommand = sent;
  return sent;
}

/** Says what a command did, and offers to take back that step and no later one. */
export function announce({ step, text }: Outcome): void {
  toast(text, step === null ? undefined : { title: 'Undo', run: () => undoStep(step) });
}

/** Sends any call that is a step of undo, in its turn, and says what it did. */
export async function run<Result extends Outcome>(command: () => Promise<Result>): Promise<Result | undefined> {
  const outcome = await send(command);
  if (outcome) announce(outcome);
  return outcome;
}

export const change = (ids: number[], command: Command): Promise<Outcome | undefined> =>
  run(() => api.targets.change({ ids, command }));

/** An undo or a redo, and the targets that it changed. */
export interface Step {
  direction: 'undo' | 'redo';
  ids: number[];
}

const followers: ((step: Step) => Promise<void>)[] = [];

/** While the calling component is shown, keys and clicks after an undo or redo wait until `follow` has shown its result. */
export function followSteps(follow: (typeof followers)[number]): void {
  onMount(() => {
    followers.push(follow);
    return () => followers.splice(followers.indexOf(follow), 1);
  });
}

function travel(direction: Step['direction'], step?: number): Promise<void> {
  return holdInput(async () => {
    const taken = await send(() => (direction === 'undo' ? api.targets.undo({ step }) : api.targets.redo()));
    if (taken === null) toast(`Nothing to ${direction}.`);
    if (!taken) return;
    await Promise.all(followers.map((follow) => follow({ direction, ids: taken.ids })));
    toast(`${direction === 'undo' ? 'Undone' : 'Redone'}: ${taken.text}`);
  });
}

export const undoStep = (step: number): Promise<void> => travel('undo', step);
export const undo = (): Promise<void> => travel('undo');
export const redo = (): Promise<void> => travel('redo');

// Every change to targets, labels and classes leaves the page through here, from any workspace.
import { onMount } from 'svelte';
import { api } from '../core/api.ts';
import { holdInput } from '../core/input.ts';
import { status } from '../core/status.svelte.ts';
import { attempt, toast } from '../core/toasts.svelte.ts';

let lastCommand: Promise<unknown> = Promise.resolve();

/** Keys come faster than answers, and each command must find what the one before it saved. A failure is shown. */
export function send<T>(command: () => Promise<T>): Promise<T | undefined> {
  const project = status.projectPath;
  const sent = lastCommand.then(() => (project === status.projectPath ? attempt(command) : undefined));
  lastCommand = sent;
  return sent;
}

/** Says what a command did, and offers to take it back. */
export const announce = (text: string): void => toast(text, { title: 'Undo', run: undo });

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

const step = (direction: Step['direction'], done: string): Promise<void> =>
  holdInput(async () => {
    const taken = await send(() => api.chips[direction]());
    if (taken === null) toast(`Nothing to ${direction}.`);
    if (!taken) return;
    await Promise.all(followers.map((follow) => follow({ direction, ids: taken.ids })));
    toast(`${done}: ${taken.text}`);
  });

export const undo = (): Promise<void> => step('undo', 'Undone');
export const redo = (): Promise<void> => step('redo', 'Redone');

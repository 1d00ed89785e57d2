import { api } from './api.ts';
import { status } from './status.svelte.ts';
import { attempt, toast } from './toasts.svelte.ts';

async function step(direction: 'undo' | 'redo', done: string): Promise<void> {
  const change = status.project?.[direction];
  if (!change) return toast(`Nothing to ${direction}.`);
  await attempt(async () => {
    await api.chips[direction]();
    toast(`${done}: ${change}`);
  });
}

export const undo = (): Promise<void> => step('undo', 'Undone');
export const redo = (): Promise<void> => step('redo', 'Redone');

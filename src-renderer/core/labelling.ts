import { api } from './api.ts';
import { stepped } from './stepped.svelte.ts';
import { attempt, toast } from './toasts.svelte.ts';

const step = (direction: 'undo' | 'redo', done: string): Promise<void> =>
  attempt(async () => {
    const taken = await api.chips[direction]();
    stepped.ids = taken?.ids ?? [];
    toast(taken ? `${done}: ${taken.text}` : `Nothing to ${direction}.`);
  });

export const undo = (): Promise<void> => step('undo', 'Undone');
export const redo = (): Promise<void> => step('redo', 'Redone');

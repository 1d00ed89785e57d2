// A key or click acts once, and on what the analyst means by it, however fast they are. A decision brings the next
// target under the same key and the same button, so an input that repeats by accident would decide one that was never seen.
import { tick } from 'svelte';
import { toast } from './toasts.svelte.ts';

/** An input that has waited longer than this is dropped: the analyst has given up on it. */
const PATIENCE_MS = 3000;

const waiting: { act: () => void; since: number }[] = [];
let holds = 0;
let isReplaying = false;

/** Inputs wait until `work` has moved the selection or brought another list, and then act in their order. */
export async function holdInput(work: () => Promise<void>): Promise<void> {
  holds++;
  try {
    await work();
  } finally {
    await tick();
    holds--;
    void replay();
  }
}

async function replay(): Promise<void> {
  while (holds === 0 && waiting.length > 0) {
    const { act, since } = waiting.shift()!;
    isReplaying = true;
    try {
      if (performance.now() - since < PATIENCE_MS) act();
      else toast('A key or click was left out, since it had waited too long.');
    } finally {
      isReplaying = false;
    }
    await tick();
  }
}

/** Whether the input must wait. If so, `act` is called in its turn. */
function deferred(act: () => void): boolean {
  if (holds === 0 || isReplaying) return false;
  waiting.push({ act, since: performance.now() });
  return true;
}

export function inTurn(act: () => void): void {
  if (!deferred(act)) act();
}

/** The second click of a double click presses no button, but for one marked `data-repeats`, such as a zoom. */
export function guardClick(event: MouseEvent): void {
  const button = (event.target as Element).closest('button');
  // A menu opens as the pointer goes down, and a click that came later would close it again.
  if (!button || button.ariaHasPopup === 'menu') return;
  const isRepeat = event.detail > 1 && !button.hasAttribute('data-repeats');
  if (!isRepeat && !deferred(() => button.click())) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A held Enter would press the focused button, or send the open dialog, again and again. */
export function guardEnter(event: KeyboardEvent): void {
  if (event.repeat && event.key === 'Enter') event.preventDefault();
}

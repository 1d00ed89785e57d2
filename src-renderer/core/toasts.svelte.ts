import { ORPCError } from '@orpc/client';

interface Toast {
  text: string;
  failed?: boolean;
  action?: { title: string; run: () => unknown };
}

/** Long enough to read a sentence and reach its button. A failure stays until it is dismissed. */
const SHOWN_MS = 5000;

let shown = $state.raw<Toast[]>([]);

export const shownToasts = (): Toast[] => shown;

export function dismiss(gone: Toast): void {
  shown = shown.filter((other) => other !== gone);
}

/** A dialog starts a new matter, and earlier news would only cover it. */
export function dismissNews(): void {
  shown = shown.filter(({ failed }) => failed);
}

/** News replaces earlier news, so that quick labelling does not pile messages over the chips. */
function show(next: Toast): void {
  shown = [...shown.filter((other) => other.failed && other.text !== next.text), next];
  if (!next.failed) setTimeout(() => dismiss(next), SHOWN_MS);
}

export function toast(text: string, action?: Toast['action']): void {
  show({ text, action });
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const wasCancelled = (error: unknown): boolean => error instanceof ORPCError && error.code === 'CANCELLED';

/** Does something that the analyst asked for, and shows why if it fails. A failed or cancelled action gives undefined. */
export async function attempt<T>(action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if (!wasCancelled(error)) show({ text: messageOf(error), failed: true });
    return undefined;
  }
}

import { ORPCError } from '@orpc/client';

interface News {
  text: string;
  action?: { title: string; run: () => unknown };
}

/** Long enough to read a sentence and reach its button. */
const SHOWN_MS = 5000;

/** Each replaces the one before, so that quick labelling does not pile messages over the chips. */
class Toasts {
  news = $state.raw<News>();
  /** It stays until it is dismissed, or its screen is left. */
  failure = $state<string>();
}

export const toasts = new Toasts();

export const dismissNews = (): void => (toasts.news = undefined);
export const dismissFailure = (): void => (toasts.failure = undefined);

export function dismissToasts(): void {
  dismissNews();
  dismissFailure();
}

export function toast(text: string, action?: News['action']): void {
  const news = (toasts.news = { text, action });
  setTimeout(() => toasts.news === news && dismissNews(), SHOWN_MS);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const wasCancelled = (error: unknown): boolean => error instanceof ORPCError && error.code === 'CANCELLED';

/** Does something that the analyst asked for, and shows why if it fails. A failed or cancelled action gives undefined. */
export async function attempt<T>(action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if (!wasCancelled(error)) toasts.failure = messageOf(error);
    return undefined;
  }
}

import type { Component } from 'svelte';
import { dismissFailure, dismissToasts } from './toasts.svelte.ts';

/** What `openDialog` gives every dialog. Closing without a result means that the analyst backed out. */
export interface Closable<Result = never> {
  close: (result?: Result) => void;
}

interface OpenDialog {
  View: Component<Closable<unknown>>;
  props: Closable<unknown>;
}

let open = $state.raw<OpenDialog[]>([]);

/** Bottom first. */
export const openDialogs = (): OpenDialog[] => open;

export function closeDialogs(): void {
  for (const { props } of open) props.close();
}

/** Shows a component that is built on `Dialog.svelte`, and resolves with what it passes to `close`. */
export function openDialog<Props extends Closable>(
  View: Component<Props>,
  props: Omit<Props, 'close'>,
): Promise<Parameters<Props['close']>[0]> {
  dismissToasts();
  return new Promise((resolve) => {
    const close = (result: Parameters<Props['close']>[0]): void => {
      open = open.filter((other) => other !== dialog);
      dismissFailure();
      resolve(result);
    };
    const dialog = { View, props: { ...props, close } } as unknown as OpenDialog;
    open = [...open, dialog];
  });
}

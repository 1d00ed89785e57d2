<!-- @component A modal dialog. With `onsubmit` it is a form, which Enter or its submit button sends. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { confineShortcuts } from '../core/shortcuts.svelte.ts';
  import { messageOf, wasCancelled } from '../core/toasts.svelte.ts';
  import Toasts from './Toasts.svelte';
  import Notice from './Notice.svelte';

  interface Props {
    title: string;
    close: () => void;
    /** If it fails, the dialog stays open and shows why. */
    onsubmit?: () => unknown;
    /** `full` fills the window, and leaves padding and scrolling to the content. */
    size?: 'small' | 'medium' | 'full';
    children: Snippet;
    actions?: Snippet;
  }

  let { title, close, onsubmit, size = 'small', children, actions }: Props = $props();
  const titleId = $props.id();
  let busy = $state(false);
  let failure = $state<string>();

  confineShortcuts();

  function showModal(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    return () => queueMicrotask(() => opener?.focus());
  }

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    [busy, failure] = [true, undefined];
    try {
      await onsubmit?.();
    } catch (error) {
      if (!wasCancelled(error)) failure = messageOf(error);
    }
    busy = false;
  }
</script>

<!-- `close` comes a moment after Escape, by when the next key would have been lost. -->
<dialog class={size} aria-labelledby={titleId} oncancel={() => close()} onclose={() => close()} {@attach showModal}>
  <form onsubmit={submit} aria-busy={busy}>
    <div class="title row">
      <h2 id={titleId} class="grow truncate">{title}</h2>
      <button type="button" class="icon" aria-label="Close" onclick={() => close()}><X size={16} /></button>
    </div>
    <div class="content">{@render children()}</div>
    {#if failure}<div class="failure"><Notice tone="bad">{failure}</Notice></div>{/if}
    <Toasts inDialog />
    {#if actions}<div class="actions row">{@render actions()}</div>{/if}
  </form>
</dialog>

<style>
  dialog {
    width: 460px;
    max-width: calc(100vw - 48px);
    max-height: none;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: 10px;
    background: var(--panel);
    box-shadow: var(--shadow);
    color: inherit;
    font-size: 13px;
  }
  dialog::backdrop {
    background: #05080c99;
  }
  .medium {
    width: 720px;
  }
  .full {
    width: 1500px;
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: calc(100vh - 48px);
  }
  .title {
    padding: 10px 10px 10px 18px;
    border-bottom: 1px solid var(--line);
  }
  .content {
    display: flex;
    flex-direction: column;
    gap: 14px;
    min-height: 0;
    padding: 16px 18px;
    overflow: auto;
  }
  .full .content {
    gap: 0;
    height: 900px;
    padding: 0;
    overflow: hidden;
  }
  .failure {
    padding: 0 18px 12px;
  }
  .actions {
    justify-content: end;
    padding: 12px 18px;
    border-top: 1px solid var(--line);
  }
</style>

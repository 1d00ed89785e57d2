<!-- @component The messages of the moment. A modal dialog hides the page, so it then shows them in the page's place. -->
<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import { openDialogs } from '../core/dialogs.svelte.ts';
  import { dismiss, shownToasts } from '../core/toasts.svelte.ts';

  let { inDialog = false }: { inDialog?: boolean } = $props();
  const shown = $derived(inDialog || openDialogs().length === 0 ? shownToasts() : []);
</script>

<div class="toasts" role="status">
  {#each shown as toast (toast)}
    <div class={['toast row', { failed: toast.failed }]}>
      {#if toast.failed}<TriangleAlert size={15} color="var(--bad)" />{/if}
      <span class="grow">{toast.text}</span>
      {#if toast.action}
        {const { title, run } = $derived(toast.action)}
        <button class="quiet accent" onclick={() => (run(), dismiss(toast))}>{title}</button>
      {/if}
      <button class="icon" aria-label="Dismiss" onclick={() => dismiss(toast)}><X size={14} /></button>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    z-index: 10;
    bottom: 82px;
    left: 50%;
    display: grid;
    justify-items: center;
    gap: 6px;
    translate: -50%;
  }
  .toast {
    max-width: 620px;
    padding: 5px 5px 5px 14px;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--panel);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }
  .failed {
    border-color: var(--bad);
  }
</style>

<!-- @component The messages of the moment. News floats and soon goes. A failure stays, so it takes room and covers nothing. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { openDialogs } from '../core/dialogs.svelte.ts';
  import { dismissFailure, dismissNews, toasts } from '../core/toasts.svelte.ts';
  import Notice from './Notice.svelte';

  let { inDialog = false }: { inDialog?: boolean } = $props();

  // A modal dialog hides the page, so it shows them in the page's place.
  const isShown = $derived(inDialog || openDialogs().length === 0);
</script>

{#if isShown && toasts.failure}
  <div class="failure">
    <Notice tone="bad">
      {toasts.failure}
      {#snippet action()}
        <button type="button" class="icon" aria-label="Dismiss" onclick={dismissFailure}><X size={14} /></button>
      {/snippet}
    </Notice>
  </div>
{/if}
<div class="place" role="status">
  {#if isShown && toasts.news}
    {const { text, action } = $derived(toasts.news)}
    <div class="news row">
      <span class="grow">{text}</span>
      {#if action}
        <button type="button" class="quiet accent" onclick={() => (action.run(), dismissNews())}>{action.title}</button>
      {/if}
      <button type="button" class="icon" aria-label="Dismiss" onclick={dismissNews}><X size={14} /></button>
    </div>
  {/if}
</div>

<style>
  .failure {
    flex: none;
    max-height: 30vh;
    padding: 6px;
    overflow: auto;
    border-top: 1px solid var(--line);
  }
  .place {
    position: fixed;
    z-index: 10;
    bottom: 82px;
    left: 50%;
    translate: -50%;
  }
  .news {
    max-width: 620px;
    padding: 5px 5px 5px 14px;
    border: 1px solid var(--line-strong);
    border-radius: 8px;
    background: var(--panel);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }
</style>

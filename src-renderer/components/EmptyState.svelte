<!-- @component Stands where there is nothing to show yet, and says what to do next. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, text, children }: { title: string; text: string; children?: Snippet } = $props();
</script>

<div class="empty">
  <h2>{title}</h2>
  <p class="muted">{text}</p>
  {#if children}<div class="row">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 8px;
    padding: 32px;
    text-align: center;
  }
  p {
    max-width: 46ch;
    margin-bottom: 8px;
  }
</style>

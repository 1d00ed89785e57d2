<!-- @component One headline number. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, value, meaning, children }: { title: string; value: string; meaning?: string; children?: Snippet } =
    $props();
</script>

<div class="figure" role="group" aria-label={title} title={meaning}>
  <div class="muted small">{title}</div>
  <div class="value">{value}</div>
  {#if children}<div class="muted small">{@render children()}</div>{/if}
</div>

<style>
  .figure {
    flex: 1;
    align-self: start;
    min-width: 0;
  }
  .value {
    font-size: 21px;
    font-weight: 600;
    letter-spacing: -0.01em;
    line-height: 1.35;
  }
</style>

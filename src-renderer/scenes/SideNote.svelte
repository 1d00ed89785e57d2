<!-- @component Something to do, under a narrow list. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { text, children }: { text: string; children: Snippet } = $props();
</script>

<div class="note stack small">
  <p>{text}</p>
  <div class="row">{@render children()}</div>
</div>

<style>
  .note {
    flex: none;
    gap: 6px;
    padding: 8px 12px 10px;
    border-top: 1px solid var(--line);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
  }
  .row {
    flex-wrap: wrap;
    gap: 4px;
  }
</style>

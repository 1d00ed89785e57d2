<!-- @component A class's name in little room. What it shares with another's gives way first: Bo…737 and Bo…787. -->
<script lang="ts">
  import { classes } from '../core/classes.svelte.ts';

  let { name }: { name: string } = $props();

  const shared = $derived(classes.sharedStarts.get(name) ?? 0);
</script>

{#if shared > 0}
  <bdi class="parts">
    <span class="visually-hidden">{name}</span>
    <span class="truncate shared" aria-hidden="true" data-text={name.slice(0, shared)}></span>
    <span class="truncate own" aria-hidden="true" data-text={name.slice(shared)}></span>
  </bdi>
{:else}
  <bdi class="truncate">{name}</bdi>
{/if}

<style>
  .parts {
    position: relative;
    display: inline-flex;
    min-inline-size: 0;
    max-inline-size: 100%;
    overflow: hidden;
  }
  [data-text] {
    min-inline-size: 0;
    white-space: pre;
  }
  [data-text]::before {
    content: attr(data-text);
  }
  /* A first letter is cut off and never elided, so one of no width goes before it. */
  .shared[data-text]::before {
    content: '\200b' attr(data-text);
  }
  /* An italic leans past its box. */
  .own,
  :global(em) bdi.truncate {
    padding-inline-end: 0.15em;
  }
  .own {
    flex: none;
    max-inline-size: 100%;
  }
</style>

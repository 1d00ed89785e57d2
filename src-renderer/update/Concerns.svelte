<!-- @component What speaks against a candidate, the gravest first. A long list is folded, so that the figures stay in view. -->
<script lang="ts">
  import type { Concern } from '../../src-preload/contract/models.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import Notice from '../components/Notice.svelte';

  const SHOWN = 6;

  let { concerns }: { concerns: Concern[] } = $props();
  let unfolded = $state(false);
</script>

<Notice tone="bad">
  <strong>{counted(concerns.length, 'concern')}. Approving needs a reason.</strong>
  <ul aria-label="Concerns">
    {#each unfolded ? concerns : concerns.slice(0, SHOWN) as { text }, index (index)}<li>{text}</li>{/each}
  </ul>
  {#snippet action()}
    {#if concerns.length > SHOWN}
      <button onclick={() => (unfolded = !unfolded)}>{unfolded ? 'Show fewer' : 'Show all'}</button>
    {/if}
  {/snippet}
</Notice>

<style>
  ul {
    margin-top: 2px;
    columns: 560px;
    list-style: disc;
  }
  li {
    margin-left: 16px;
    break-inside: avoid;
  }
</style>

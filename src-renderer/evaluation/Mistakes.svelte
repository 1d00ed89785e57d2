<!-- @component A detector's missed targets or false alarms as pictures, each of which opens its scene there. -->
<script lang="ts">
  import type { Mistake } from '../../src-preload/contract/detector.ts';
  import { count } from '../../src-preload/shared/words.ts';
  import MistakePicture from './MistakePicture.svelte';

  let { title, mistakes, total }: { title: string; mistakes: Mistake[]; total: number } = $props();

  // A review is sent anew at every change to the project, and its pictures need not be.
  const keys = $derived(mistakes.map((mistake) => JSON.stringify(mistake)));
</script>

{#if total > 0}
  <h4>
    {title}
    <span class="muted small">
      {total > mistakes.length ? `the plainest ${mistakes.length} of ` : ''}{count(total)}
    </span>
  </h4>
  <ul aria-label={title}>
    {#each new Set(keys) as key (key)}<li><MistakePicture mistake={JSON.parse(key) as Mistake} /></li>{/each}
  </ul>
{/if}

<style>
  h4 {
    margin: 0;
    font-size: inherit;
  }
  .muted {
    margin-left: 6px;
    font-weight: normal;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(96px, 1fr));
    gap: 6px;
  }
</style>

<!-- @component An evaluation's totals, each with the live model's where there is one to compare with. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Evaluation } from '../../src-preload/contract/models.ts';
  import Figure from '../components/Figure.svelte';
  import { percent } from '../../src-preload/shared/words.ts';
  import { fraction, interval, TOTALS } from '../../src-preload/shared/evaluation/wording.ts';

  let { evaluation, live, children }: { evaluation: Evaluation; live: Evaluation | null; children?: Snippet } =
    $props();
</script>

<div class="panel headlines">
  {#each TOTALS as [total, title, meaning] (total)}
    {const share = $derived(evaluation[total])}
    {const before = $derived(live?.[total])}
    {#if share || total === 'accuracy'}
      <Figure {title} {meaning} value={share ? percent(share.value) : 'Not measured'}>
        {#if share}<div>{fraction(share)} · {interval(share)}</div>{/if}
        {#if before}<div>Live: {percent(before.value)} ({fraction(before)})</div>{/if}
      </Figure>
    {/if}
  {/each}
  {@render children?.()}
</div>

<style>
  .headlines {
    display: grid;
    grid-auto-columns: minmax(0, 220px);
    grid-auto-flow: column;
    gap: 8px;
    padding-block: 10px;
  }
</style>

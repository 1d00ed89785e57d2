<script lang="ts">
  import { sum } from 'd3-array';
  import { count, counted, utcMinute } from '../../src-preload/shared/words.ts';
  import VirtualList from '../components/VirtualList.svelte';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import type { Compared } from './compared.svelte.ts';

  let { compared }: { compared: Compared } = $props();

  const { passes, later, earlier } = $derived(compared);
  const index = $derived(passes.indexOf(later!));

  useShortcuts('Passes', [
    { keys: ['PageDown', '.'], title: 'Next pass', repeats: true, run: () => compared.show(passes[index + 1]) },
    { keys: ['PageUp', ','], title: 'Previous pass', repeats: true, run: () => compared.show(passes[index - 1]) },
  ]);
</script>

<VirtualList label="Passes" items={passes} rowPx={46} current={index} onpick={(pass) => compared.show(pass)}>
  {#snippet row({ id, path, time, searched, counts, sincePrevious })}
    {const { arrived, departed } = $derived(sincePrevious?.tally ?? {})}
    <div class={['grow', { earlier: id === earlier?.id }]} title={path}>
      <div class="truncate">{utcMinute(time).slice(0, -4)}</div>
      <div class="row small muted">
        <span class="truncate grow">
          {searched
            ? counted(
                sum(counts, (one) => one.count),
                'target',
              )
            : 'not searched'}
        </span>
        {#if arrived}<span class="good" title="Arrived">+{count(arrived)}</span>{/if}
        {#if departed}<span class="bad" title="Departed">−{count(departed)}</span>{/if}
      </div>
    </div>
  {/snippet}
</VirtualList>

<style>
  /* The pass that the chosen one is compared with. */
  .earlier {
    margin-left: -8px;
    padding-left: 6px;
    border-left: 2px solid var(--accent);
  }
</style>

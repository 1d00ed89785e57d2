<!-- @component Recall and precision of each class with counts and 95% intervals, beside the live model's recall. -->
<script lang="ts">
  import { min, scaleLinear } from 'd3';
  import type { Evaluation, Share } from '../../src-preload/contract/models.ts';
  import ClassName from '../components/ClassName.svelte';
  import { percent, signed } from '../../src-preload/shared/words.ts';
  import { fraction, inFull, interval, measureOf, recallChange } from '../../src-preload/shared/evaluation/wording.ts';

  let { evaluation, live }: { evaluation: Evaluation; live: Evaluation | null } = $props();

  const rows = $derived(
    evaluation.classes.map((entry, index) => ({
      entry,
      recall: measureOf(entry, 'recall'),
      before: live && measureOf(live.classes[index], 'recall'),
      points: recallChange(entry, live?.classes[index]) ?? 0,
    })),
  );
  const measured = (measure: Share | string | null): measure is Share =>
    typeof measure === 'object' && measure !== null;
  const lowest = $derived(
    min(
      rows.flatMap(({ recall, before }) => [recall, before].filter(measured)),
      ({ low }) => low,
    ) ?? 0,
  );
  const x = $derived(scaleLinear([lowest, 1], [2, 98]).nice(5));
</script>

{#snippet cells(measure: Share | string, withInterval: boolean)}
  {#if measured(measure)}
    <td class="number" title={inFull(measure)}>{percent(measure.value)}</td>
    <td class="muted small counts">{fraction(measure)}{withInterval ? ` · ${interval(measure)}` : ''}</td>
  {:else}
    <td colspan="2" class={measure === 'not measured' ? 'warn' : 'muted'}>{measure}</td>
  {/if}
{/snippet}

{#snippet whisker(share: Share, y: number, colour: string)}
  <line x1="{x(share.low)}%" x2="{x(share.high)}%" y1={y} y2={y} stroke={colour} stroke-width="1.5" />
  <circle cx="{x(share.value)}%" cy={y} r="3" fill={colour} />
{/snippet}

<section class="panel stack">
  <h3>Each class <span class="muted small">with counts and 95% intervals</span></h3>
  <table aria-label="Recall and precision">
    <thead>
      <tr>
        <th>Class</th>
        {#if live}<th colspan="2">Live recall</th>{/if}
        <th colspan="2">Recall</th>
        {#if live}<th class="number" title="In points. A fall is forgetting.">Change</th>{/if}
        <th class="plot"><span class="row"><span class="grow">{percent(x.domain()[0], 0)}</span>100%</span></th>
        <th colspan="2">Precision</th>
      </tr>
    </thead>
    <tbody>
      {#each rows as { entry, recall, before, points } (entry.id)}
        <tr>
          <th scope="row"><span class="row"><ClassName name={entry.name} />{entry.crossValidated ? '†' : ''}</span></th>
          {#if before}{@render cells(before, false)}{/if}
          {@render cells(recall, true)}
          {#if live}
            <td class={['number', { good: points > 0, bad: points < 0 }]}>{points === 0 ? '' : signed(points, 1)}</td>
          {/if}
          <td class="plot">
            <svg aria-hidden="true">
              {#if measured(before)}{@render whisker(before, 4, 'var(--text-faint)')}{/if}
              {#if measured(recall)}{@render whisker(
                  recall,
                  live ? 12 : 8,
                  points < 0 ? 'var(--bad)' : 'var(--accent)',
                )}{/if}
            </svg>
          </td>
          {@render cells(measureOf(entry, 'precision'), true)}
        </tr>
      {/each}
    </tbody>
  </table>
</section>

<style>
  h3 span {
    margin-left: 6px;
    font-weight: 400;
  }
  th,
  td {
    padding-inline: 0 14px;
    white-space: nowrap;
  }
  tbody th {
    width: 16%;
    max-width: 130px;
  }
  td.number {
    width: 1%;
    padding-right: 8px;
  }
  .counts {
    font-variant-numeric: tabular-nums;
  }
  .plot {
    width: 20%;
    padding-inline: 12px 20px;
  }
  svg {
    display: block;
    width: 100%;
    height: 16px;
    overflow: visible;
  }
</style>

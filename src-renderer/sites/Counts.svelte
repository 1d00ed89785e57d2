<!-- @component A site's counts by class and date, as a chart and a table. Each pass opens its changes. -->
<script lang="ts">
  import { max, rollups, sort, sum, ticks } from 'd3-array';
  import type { Pass } from '../../src-preload/contract/sites.ts';
  import { count, utcMinute } from '../../src-preload/shared/words.ts';
  import ClassName from '../components/ClassName.svelte';
  import { classColour, classes } from '../core/classes.svelte.ts';
  import type { Compared } from './compared.svelte.ts';
  import { classNameOf } from './marks.ts';
  import { siteState } from './state.svelte.ts';

  const CHART = { height: 210, left: 40, top: 10, bottom: 24, widestBar: 56, labelPx: 76 };
  const DAY_MS = 86_400_000;

  let { compared }: { compared: Compared } = $props();

  let width = $state(600);
  const { passes } = $derived(compared);
  const totalOf = ({ counts }: Pass): number => sum(counts, (one) => one.count);
  const countOf = ({ counts }: Pass, id: number | null): number =>
    counts.find(({ classId }) => classId === id)?.count ?? 0;
  const classIds = $derived(
    sort(
      rollups(
        passes.flatMap(({ counts }) => counts),
        (same) => sum(same, (one) => one.count),
        ({ classId }) => classId,
      ),
      ([classId, total]) => (classId === null ? 1 : -total),
    ).map(([classId]) => classId),
  );

  const highest = $derived(Math.max(max(passes, totalOf) ?? 0, 1));
  const y = (value: number): number =>
    CHART.height - CHART.bottom - (value / highest) * (CHART.height - CHART.top - CHART.bottom);
  const slot = $derived((width - CHART.left) / passes.length);
  const bar = $derived(Math.min(0.75 * slot, CHART.widestBar));
  const labelEvery = $derived(Math.ceil(CHART.labelPx / slot));
  const isBrief = $derived(Date.parse(passes.at(-1)!.time) - Date.parse(passes[0].time) < DAY_MS);

  function open(pass: Pass): void {
    compared.show(pass);
    siteState().sitePage = 'passes';
  }
</script>

<div class="sheet">
  <section class="panel stack">
    <h2>Targets in each pass</h2>
    <div bind:clientWidth={width}>
      <svg role="img" aria-label="Targets by class and date. The table has the figures." {width} height={CHART.height}>
        {#each ticks(0, highest, Math.min(highest, 4)) as tick (tick)}
          <line x1={CHART.left} x2={width} y1={y(tick)} y2={y(tick)} />
          <text x={CHART.left - 8} y={y(tick) + 4} text-anchor="end">{count(tick)}</text>
        {/each}
        {#each passes as pass, index (pass.id)}
          {const x = $derived(CHART.left + (index + 0.5) * slot)}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (the table has buttons) -->
          <g onclick={() => open(pass)}>
            <rect
              class={['slot', { chosen: pass === compared.later }]}
              x={x - slot / 2}
              width={slot}
              height={CHART.height}
            />
            {#each classIds as classId, place (classId)}
              {const below = $derived(sum(classIds.slice(0, place), (id) => countOf(pass, id)))}
              {const value = $derived(countOf(pass, classId))}
              {#if value > 0}
                <rect
                  class="part"
                  x={x - bar / 2}
                  y={y(below + value)}
                  width={bar}
                  height={y(below) - y(below + value)}
                  style:fill={classColour(classes.byId.get(classId ?? -1))}
                >
                  <title>{utcMinute(pass.time)}: {count(value)} {classNameOf(classId)}</title>
                </rect>
              {/if}
            {/each}
            {#if (passes.length - 1 - index) % labelEvery === 0}
              <text x={Math.min(x, width - 34)} y={CHART.height - 7} text-anchor="middle">
                {isBrief ? pass.time.slice(11, 16) : pass.time.slice(0, 10)}
              </text>
            {/if}
          </g>
        {/each}
      </svg>
    </div>
    <ul class="row small">
      {#each classIds as classId (classId)}<li><ClassName name={classNameOf(classId)} /></li>{/each}
    </ul>
  </section>
  <section class="panel stack">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
    <div class="frame" tabindex="0">
      <table aria-label="Counts by class and date">
        <thead>
          <tr>
            <th>Pass (UTC)</th>
            {#each ['All', 'Arrived', 'Departed', 'Unclear'] as heading (heading)}<th class="number">
                {heading}
              </th>{/each}
            {#each classIds as classId (classId)}<th class="number">{classNameOf(classId)}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each passes.toReversed() as pass (pass.id)}
            {const tally = $derived(pass.sincePrevious?.tally)}
            <tr>
              <th scope="row">
                <button class="quiet" onclick={() => open(pass)}>{utcMinute(pass.time).slice(0, -4)}</button>
              </th>
              {#if pass.searched || pass.counts.length > 0}
                <td class="number"><strong>{count(totalOf(pass))}</strong></td>
                <td class="number good">{tally?.arrived ? `+${count(tally.arrived)}` : ''}</td>
                <td class="number bad">{tally?.departed ? `−${count(tally.departed)}` : ''}</td>
                <td class="number warn">{tally?.unclear ? count(tally.unclear) : ''}</td>
                {#each classIds as classId (classId)}<td class="number">{count(countOf(pass, classId))}</td>{/each}
              {:else}
                <td class="muted" colspan={classIds.length + 4}>not searched</td>
              {/if}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
    <p class="small muted">
      A class is the analyst's, or else the model's. Dismissed targets are left out, and a pass counts only the ground
      that it covers.
    </p>
  </section>
</div>

<style>
  svg {
    display: block;
    max-width: 100%;
  }
  line {
    stroke: var(--line);
  }
  text {
    fill: var(--text-muted);
    font-size: 11px;
  }
  g {
    cursor: pointer;
  }
  .slot {
    fill: transparent;
  }
  g:hover .slot,
  .chosen {
    fill: color-mix(in srgb, var(--accent) 12%, transparent);
  }
  .part {
    stroke: var(--panel);
    stroke-width: 0.5;
  }
  ul {
    flex-wrap: wrap;
    gap: 4px 14px;
  }
  .frame {
    overflow-x: auto;
  }
  tbody th {
    padding: 1px 0;
  }
  th,
  td {
    padding-inline: 7px;
  }
</style>

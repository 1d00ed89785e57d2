<!-- @component Chips as dots and prototypes as diamonds. Dragging over dots opens their chips. -->
<script lang="ts">
  import { brush, flatRollup, groups, median, scaleLinear, select, sort, type D3BrushEvent } from 'd3';
  import type { Evaluation, FeatureMap } from '../../src-preload/contract/models.ts';
  import ClassName from '../components/ClassName.svelte';
  import { classColour, classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import ChipsDialog from '../evaluation/ChipsDialog.svelte';

  const HEIGHT = 460;
  const MARGIN = 24;
  const LISTED_OVERLAPS = 10;

  let { map, newIds, evaluation }: { map: FeatureMap; newIds: number[]; evaluation: Evaluation } = $props();
  let width = $state(0);
  let pointedAt = $state.raw<number[]>();

  const x = $derived(scaleLinear([MARGIN, width - MARGIN]));
  const y = $derived(scaleLinear([HEIGHT - MARGIN, MARGIN]));
  const nameOf = (id: number): string => classes.byId.get(id)?.name ?? '';
  const colourOf = (id: number): string => classColour(classes.byId.get(id));
  const opacityOf = (id: number): number => (!pointedAt || pointedAt.includes(id) ? 1 : 0.15);

  const strays = $derived(map.chips.filter(({ classId, bestId }) => classId !== bestId));
  const overlaps = $derived(
    sort(
      flatRollup(
        strays,
        (chips) => chips,
        ({ classId }) => classId,
        ({ bestId }) => bestId,
      ),
      ([, , chips]) => -chips.length,
    ).slice(0, LISTED_OVERLAPS),
  );
  const labels = $derived(
    groups([...map.chips, ...map.prototypes], ({ classId }) => classId).map(([id, own]) => ({
      id,
      at: [0, 1].map((axis) => median(own, ({ at }) => at[axis]) ?? 0),
    })),
  );

  function open(title: string, chips: FeatureMap['chips']): void {
    if (chips.length > 0)
      void openDialog(ChipsDialog, { title, evaluation, list: () => Promise.resolve(chips.map(({ id }) => id)) });
  }

  function brushed(element: SVGGElement): void {
    const box = brush().extent([
      [0, 0],
      [width, HEIGHT],
    ]);
    box.on('end', ({ selection }: D3BrushEvent<unknown>) => {
      if (!selection) return;
      const [[left, top], [right, bottom]] = selection as number[][];
      const inside = map.chips.filter(
        ({ at }) => x(at[0]) >= left && x(at[0]) <= right && y(at[1]) >= top && y(at[1]) <= bottom,
      );
      select(element).call(box.clear);
      open('Chips from the map', inside);
    });
    select(element).call(box);
  }
</script>

<div class="plot">
  <div bind:clientWidth={width}>
    <svg
      height={HEIGHT}
      role="img"
      aria-label="{counted(map.chips.length, 'chip')} and {counted(map.prototypes.length, 'prototype')}"
    >
      <g>
        {#each map.chips as { id, classId, at } (id)}
          <circle cx={x(at[0])} cy={y(at[1])} r="2.6" fill={colourOf(classId)} opacity={0.8 * opacityOf(classId)} />
        {/each}
        {#each map.prototypes as prototype (prototype)}
          {const { classId, at } = $derived(prototype)}
          <path
            d="M{x(at[0])},{y(at[1]) - 5.5}l5.5,5.5l-5.5,5.5l-5.5,-5.5z"
            stroke={colourOf(classId)}
            opacity={opacityOf(classId)}
          />
        {/each}
        {#each strays as { id, classId, at } (id)}
          <circle
            class="stray"
            cx={x(at[0])}
            cy={y(at[1])}
            r="5"
            fill={colourOf(classId)}
            opacity={opacityOf(classId)}
          />
        {/each}
        {#each labels as { id, at } (id)}
          <text x={x(at[0])} y={y(at[1])} dy="0.32em" opacity={opacityOf(id)}>
            {nameOf(id)}{newIds.includes(id) ? ' (new)' : ''}
          </text>
        {/each}
      </g>
      <g {@attach brushed} />
    </svg>
  </div>
  <div class="stack small">
    <p class="muted">
      Dots are chips, and diamonds some of the prototypes. Near points look alike to this model; the axes mean nothing.
      A ringed chip is taken for another class. Drag over dots to open them.
    </p>
    <h4 class="eyebrow">Overlaps</h4>
    <ul>
      {#each overlaps as [classId, bestId, chips] (chips)}
        <li>
          <button
            class="item row"
            onclick={() => open(`${nameOf(classId)} taken for ${nameOf(bestId)}`, chips)}
            onpointerenter={() => (pointedAt = [classId, bestId])}
            onpointerleave={() => (pointedAt = undefined)}
          >
            <ClassName name={nameOf(classId)} /> <span class="muted">as</span>
            <span class="grow"><ClassName name={nameOf(bestId)} /></span>
            {chips.length}
          </button>
        </li>
      {:else}
        <li class="muted">None among these {counted(map.chips.length, 'chip')}.</li>
      {/each}
    </ul>
  </div>
</div>

<style>
  .plot {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 240px;
    gap: 16px;
    align-items: start;
  }
  svg {
    display: block;
    width: 100%;
    border-radius: var(--radius);
    background: var(--canvas);
  }
  path {
    fill: var(--canvas);
    stroke-width: 1.5;
  }
  .stray {
    stroke: var(--text);
    stroke-width: 2;
  }
  text {
    fill: var(--text);
    stroke: var(--canvas);
    stroke-width: 4;
    paint-order: stroke;
    font-size: 12px;
    font-weight: 600;
    text-anchor: middle;
  }
  button {
    width: 100%;
  }
</style>

<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import { max } from 'd3';
  import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
  import Segmented from '../components/Segmented.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { ORDERS } from './listing.ts';
  import { session } from './session.svelte.ts';

  let { targets }: { targets: SceneTarget[] } = $props();

  const { filter } = $derived(session());
  const strongest = $derived(Math.max(Math.ceil(max(targets, ({ strength }) => strength) ?? 0), filter.minStrength));
  const hasScores = $derived(filter.minScore > 0 || targets.some(({ score }) => score !== null));
  // A limit that hides targets is never out of sight.
  let isOpen = $state(false);
  const showsLimits = $derived(isOpen || filter.minStrength > 0 || filter.minScore > 0);

  function toggleLimits(): void {
    isOpen = !showsLimits;
    if (!isOpen) filter.minStrength = filter.minScore = 0;
  }
</script>

<Segmented
  label="State"
  options={[
    ['all', 'All'],
    ['open', 'To review'],
    ['labelled', 'Confirmed'],
    ['dismissed', 'Dismissed'],
  ]}
  bind:value={filter.state}
/>
<div class="row small choices">
  <select class="grow" aria-label="Class" bind:value={filter.kind}>
    <option value="any">Any class</option>
    <option value="unknown">Unknown to the model</option>
    {#each classes.all as { id, name } (id)}<option value={id}>{name}</option>{/each}
  </select>
  <select class="grow" aria-label="Order" bind:value={filter.order}>
    {#each Object.entries(ORDERS) as [value, { title }] (value)}<option {value}>{title}</option>{/each}
  </select>
  {#if strongest > 0 || hasScores}
    {const title = 'Leave out weak detections'}
    <button class="icon" {title} aria-label={title} aria-pressed={showsLimits} onclick={toggleLimits}>
      <SlidersHorizontal size={15} />
    </button>
  {/if}
</div>
{#if showsLimits && hasScores}
  <label class="row small">
    <span class="muted">Score</span>
    <input class="grow" type="range" min="0" max="1" step="0.01" bind:value={filter.minScore} />
    <span class="number">{filter.minScore > 0 ? `≥ ${filter.minScore.toFixed(2)}` : 'any'}</span>
  </label>
{/if}
{#if showsLimits && strongest > 0}
  <label class="row small">
    <span class="muted">Strength</span>
    <input class="grow" type="range" min="0" max={strongest} step="0.5" bind:value={filter.minStrength} />
    <span class="number">{filter.minStrength > 0 ? `≥ ${filter.minStrength.toFixed(1)} dB` : 'any'}</span>
  </label>
{/if}

<style>
  .choices {
    gap: 4px;
  }
  label > span {
    width: 60px;
  }
</style>

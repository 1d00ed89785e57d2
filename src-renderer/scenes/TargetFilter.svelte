<script lang="ts">
  import { max } from 'd3';
  import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
  import Segmented from '../components/Segmented.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { ORDERS } from './listing.ts';
  import { session } from './session.svelte.ts';

  let { targets }: { targets: SceneTarget[] } = $props();

  const { filter } = $derived(session());
  const strongest = $derived(Math.ceil(max(targets, ({ strength }) => strength) ?? 0));
</script>

<Segmented
  label="State"
  options={[
    ['all', 'All'],
    ['open', 'To review'],
    ['labelled', 'Labelled'],
    ['dismissed', 'Dismissed'],
  ]}
  bind:value={filter.state}
/>
<div class="row small">
  <select class="grow" aria-label="Class" bind:value={filter.kind}>
    <option value="any">Any class</option>
    <option value="unknown">Unknown to the model</option>
    {#each classes.all as { id, name } (id)}<option value={id}>{name}</option>{/each}
  </select>
  <select class="grow" aria-label="Order" bind:value={filter.order}>
    {#each Object.entries(ORDERS) as [value, { title }] (value)}<option {value}>{title}</option>{/each}
  </select>
</div>
{#if strongest > 0}
  <label class="row small">
    <span class="muted">Strength</span>
    <input
      class="grow"
      type="range"
      min="0"
      max={Math.max(strongest, filter.minStrength)}
      step="0.5"
      bind:value={filter.minStrength}
    />
    <span class="number">{filter.minStrength > 0 ? `≥ ${filter.minStrength.toFixed(1)} dB` : 'any'}</span>
  </label>
{/if}

<style>
  .number {
    width: 60px;
  }
</style>

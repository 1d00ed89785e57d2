<!-- @component What is under the cursor, and how far the overviews have been refined. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SceneView } from '../../src-preload/contract/scenes.ts';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import type { SceneMap } from './scene-map.svelte.ts';

  /** Each report has the rough tiles in view fetched again, which takes time from refining them. */
  const REFINEMENT_INTERVAL_MS = 400;

  let { map, view, onfailure }: { map: SceneMap; view: SceneView; onfailure: (error: unknown) => void } = $props();

  let refinedRows = $state(untrack(() => view.refinedRows));

  const pixel = query(
    async () => {
      const at = map.cursor;
      return at && { at, ...(await api.scenes.pixel({ key: view.key, x: at[0], y: at[1] })) };
    },
    { follows: 'nothing' },
  );
  const reading = $derived(pixel.value);

  async function refine(signal: AbortSignal): Promise<void> {
    let reportedAt = performance.now();
    for await (const rows of await api.scenes.refine({ key: view.key }, { signal })) {
      if (rows < view.height && performance.now() - reportedAt < REFINEMENT_INTERVAL_MS) continue;
      reportedAt = performance.now();
      map.tiles.setRefinedRows((refinedRows = rows));
    }
  }

  $effect(() => {
    if (pixel.error) untrack(() => onfailure(pixel.error));
  });

  $effect(() => {
    if (view.refinedRows === view.height) return undefined;
    const leaving = new AbortController();
    refine(leaving.signal).catch((error) => leaving.signal.aborted || onfailure(error));
    return () => leaving.abort();
  });

  const degrees = (value: number, [positive, negative]: string): string =>
    `${Math.abs(value).toFixed(6)}° ${value < 0 ? negative : positive}`;
</script>

{#snippet fact(title: string, text: string | number)}
  <span><span class="muted">{title}</span> {text}</span>
{/snippet}

<div class="readout row small">
  <div class="row grow facts" role="group" aria-label="Under the cursor">
    {#if map.cursor && reading}
      {const { at, value, db, phaseDeg, position } = $derived(reading)}
      {@render fact('Pixel', at.join(', '))}
      {@render fact(view.complex ? 'Magnitude' : 'Value', value === null ? 'no data' : Number(value.toPrecision(6)))}
      {#if db !== undefined}<span>{db.toFixed(1)} dB</span>{/if}
      {#if phaseDeg !== undefined}{@render fact('Phase', `${phaseDeg.toFixed(1)}°`)}{/if}
      {#if position}<span>{degrees(position.lat, 'NS')}, {degrees(position.lon, 'EW')}</span>{/if}
    {:else}
      <span class="muted truncate">
        Click to cut a chip. Shift and drag to draw a box. Hold H to hide the overlays.
      </span>
    {/if}
  </div>
  {#if refinedRows < view.height}<span class="muted">Refining {percent(refinedRows / view.height, 0)}</span>{/if}
</div>

<style>
  .readout {
    flex: none;
    height: 28px;
    padding: 0 12px;
    border-top: 1px solid var(--line);
    background: var(--panel);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .facts {
    gap: 16px;
    overflow: hidden;
  }
</style>

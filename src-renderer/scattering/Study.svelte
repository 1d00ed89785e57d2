<!-- @component One chip's scatterers: the overlay, the energy, the count, the table and the exports. -->
<script lang="ts">
  import { type Snippet } from 'svelte';
  import { MAX_SCATTERERS } from '../../src-preload/shared/constants.ts';
  import type { ScatterSubject, ScatterView } from '../../src-preload/contract/scatterers.ts';
  import { SCATTERER_NAMES, totalOf } from '../../src-preload/shared/scatterer-marks.ts';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { fileName } from '../core/format.ts';
  import { pickPaths } from '../components/pick-paths.ts';
  import { query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import CentreTable from './CentreTable.svelte';
  import Energy from './Energy.svelte';
  import Overlay from './Overlay.svelte';
  import { isSameSubject, titleOf, viewing } from './state.svelte.ts';

  const FORMATS = { csv: 'CSV', geojson: 'GeoJSON', png: 'PNG' };

  /** The slider reaches at least this count, and twice what the chip gives unasked. */
  const SLIDER_COUNT = 60;

  interface Props {
    subject: ScatterSubject;
    /** `side` fits a side panel, `wide` a whole dialog and `half` one side of it. */
    layout: 'side' | 'wide' | 'half';
    /** Goes under the picture. */
    children?: Snippet;
    /** Stands in for the picture until this subject's has come. */
    meanwhile?: Snippet;
  }

  let { subject, layout, children, meanwhile }: Props = $props();

  let hovered = $state<number>();
  let first = $state.raw<ScatterView & { subject: ScatterSubject }>();

  const fit = query(async () => {
    const request = { subject, count: viewing().count };
    const view = { ...(await api.scatterers.view(request)), subject: request.subject };
    if (!isSameSubject(first?.subject, view.subject) || request.count === undefined) first = view;
    return view;
  });

  const view = $derived(fit.value);
  const isOvertaken = $derived(view && !isSameSubject(view.subject, subject));
  const shownCount = $derived(viewing().count ?? view?.centres.length ?? 0);
  const reach = $derived(
    Math.min(Math.max(SLIDER_COUNT, 2 * (first?.centres.length ?? 0), shownCount), MAX_SCATTERERS),
  );
  const setCount = (wanted: number): number => (viewing().count = Math.min(Math.max(wanted, 1), MAX_SCATTERERS));

  async function save(extension: string): Promise<void> {
    const { kind, source } = view!;
    const stem = fileName(source).replace(/\.[a-z]\w*$/i, '');
    const suggestedName = `${stem} ${SCATTERER_NAMES[kind]}s.${extension}`;
    const [path] = await pickPaths({
      title: `Export ${SCATTERER_NAMES[kind]}s`,
      mode: 'save',
      extension,
      suggestedName,
    });
    if (!path) return;
    await api.scatterers.export({ subject, count: viewing().count, path });
    toast(`Saved ${fileName(path)}`);
  }

  useShortcuts('The count of scatterers', [
    { keys: '(\\[)', shown: '[', title: 'One fewer', repeats: true, run: () => setCount(shownCount - 1) },
    { keys: '(\\])', shown: ']', title: 'One more', repeats: true, run: () => setCount(shownCount + 1) },
  ]);
</script>

{#snippet details(shown: ScatterView)}
  <CentreTable found={shown} brief={layout === 'side'} bind:hovered />
  <div class="row exports small">
    <span class="muted grow">Export</span>
    {#each Object.entries(FORMATS) as [extension, title] (extension)}
      <button type="button" onclick={() => attempt(() => save(extension))}>{title}</button>
    {/each}
  </div>
{/snippet}

<!-- Another chip's figures must not pass for this one's. They keep their room, so that the panel does not jump. -->
<section
  class={layout}
  aria-label={view && `${titleOf(view.kind)} of ${fileName(view.source)}`}
  aria-busy={fit.loading}
>
  {#if fit.error}
    <div><Notice tone="warn">Nothing can be fitted here: {fit.error}</Notice></div>
  {:else}
    <div class="picture">
      {#if view && first && !isOvertaken}<Overlay
          {view}
          framed={first.centres}
          bind:hovered
        />{:else}{@render meanwhile?.()}{/if}
    </div>
  {/if}
  {#if view}
    <div class={['stack facts', { overtaken: isOvertaken }]}>
      {#if layout !== 'side'}
        <h3 class="truncate" title={view.source}>
          {fileName(view.source)}
          {#if view.region.x || view.region.y}
            <span class="muted">
              at {view.region.x + (view.region.width >> 1)}, {view.region.y + (view.region.height >> 1)}
            </span>
          {/if}
        </h3>
      {/if}
      {@render children?.()}
      <Energy found={view} />
      <div class="row small">
        <span class="muted" aria-hidden="true">Count</span>
        <input
          class="grow"
          type="range"
          aria-label="Count"
          title="Count ([ and ])"
          min="1"
          max={reach}
          value={shownCount}
          oninput={({ currentTarget }) => setCount(currentTarget.valueAsNumber)}
        />
        <button
          type="button"
          class="quiet"
          title="As many as stand above the clutter"
          aria-pressed={viewing().count === undefined}
          onclick={() => (viewing().count = undefined)}
        >
          Auto
        </button>
      </div>
      {const total = $derived(totalOf(view))}
      {#if view.centres.length === 0}
        <p class="small muted">Nothing here stands above the clutter.</p>
      {:else if layout === 'side'}
        <details>
          <summary class="small">{total}</summary>
          <div class="stack listing">{@render details(view)}</div>
        </details>
      {:else}
        <p class="small">{total}</p>
        {@render details(view)}
      {/if}
      {#if view.kind === 'bright-points'}
        <p class="small muted">
          This image has no phase, so these are only its brightest places, not scattering centres.
        </p>
      {:else if view.assumed.length > 0}
        <p class="small muted">Assumed: {view.assumed.join(', ')}.</p>
      {/if}
    </div>
  {/if}
</section>

<style>
  section {
    display: grid;
    flex: 1;
    gap: 10px;
    min-width: 0;
    min-height: 0;
  }
  .side {
    grid-template-columns: minmax(0, 1fr);
  }
  .wide {
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) 470px;
    gap: 16px;
  }
  .half {
    grid-template: minmax(0, 1fr) minmax(0, 1fr) / minmax(0, 1fr);
  }
  .picture {
    position: relative;
    overflow: hidden;
    border-radius: 4px;
    background: #000;
  }
  .side .picture {
    height: clamp(160px, 28vh, 410px);
  }
  .facts {
    gap: 8px;
    min-height: 0;
  }
  h3 {
    flex: none;
  }
  .listing {
    height: 230px;
  }
  button {
    height: 24px;
  }
  .overtaken {
    opacity: 0.35;
  }
</style>

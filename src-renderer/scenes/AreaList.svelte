<!-- @component The areas that hold for a scene, by what they are for. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { AreaScope } from '../../src-preload/contract/areas.ts';
  import { AREA_KINDS, AREA_WORDS, type AreaKind } from '../../src-preload/shared/areas.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { AREA_COLOURS } from './draw-areas.ts';
  import type { Gestures } from './gestures.svelte.ts';
  import type { PlacedArea, SceneAreas } from './scene-areas.svelte.ts';

  const KINDS: Record<AreaKind, { title: string; whenNone: string }> = {
    search: { title: 'Search only in', whenNone: 'With no area here, the whole scene is searched.' },
    'leave-out': { title: 'Leave out', whenNone: 'Draw or import the land, to find only what is at sea.' },
    reviewed: {
      title: 'Fully reviewed',
      whenNone: 'Mark ground on which every target has its box. The detector learns that the rest of it is empty.',
    },
  };
  const SCOPES: Record<AreaScope, string> = { scene: 'this scene', site: 'this site', project: 'every scene' };

  let { areas, gestures, hasPositions }: { areas: SceneAreas; gestures: Gestures; hasPositions: boolean } = $props();

  function remarkOn({ polygons, scope }: PlacedArea): string {
    if (polygons === null) return 'needs positions';
    return [scope !== 'scene' && SCOPES[scope], polygons?.length === 0 && 'lies elsewhere'].filter(Boolean).join(', ');
  }
</script>

<p class={areas.error || areas.searchedShare === 0 ? 'warn' : 'muted'} role="status" aria-label="Searched">
  {areas.error ?? `${percent(areas.searchedShare, areas.searchedShare < 0.1 ? 1 : 0)} of this scene is to be searched.`}
</p>
{#if hasPositions}
  <label class="row">
    <span class="muted">New areas hold for</span>
    <select class="grow" bind:value={areas.scope}>
      {#each Object.entries(SCOPES) as [value, title] (value)}
        {#if value !== 'site' || areas.isInSite}<option {value}>{title}</option>{/if}
      {/each}
    </select>
  </label>
{/if}
{#each AREA_KINDS as kind (kind)}
  {const listed = $derived(areas.all.filter((area) => area.kind === kind))}
  {const isAnnotated = $derived(kind === 'reviewed' && areas.isAnnotated)}
  <section aria-label={KINDS[kind].title}>
    <div class="row">
      <span class="swatch" style:background={AREA_COLOURS[kind]}></span>
      <h3 class="grow truncate">{KINDS[kind].title}</h3>
      <button
        title="Draw an area {AREA_WORDS[kind]} (P)"
        aria-pressed={gestures.tool === 'area' && areas.kind === kind}
        onclick={() => gestures.chooseArea(kind)}
      >
        Draw
      </button>
      {#if kind === 'reviewed'}
        <button title="Mark the whole scene (Shift+R)" disabled={isAnnotated} onclick={() => areas.markReviewed()}>
          All
        </button>
      {:else}
        <button
          title={hasPositions ? 'From GeoJSON, KML or KMZ' : 'This scene has no positions'}
          disabled={!hasPositions}
          onclick={() => attempt(() => areas.import(kind))}
        >
          Import…
        </button>
      {/if}
    </div>
    <ul>
      {#if isAnnotated}
        <li class="row">
          <span class="grow truncate">Whole scene</span>
          <span class="small muted">came with annotations</span>
          <button class="icon" title="Its annotations leave targets out" onclick={() => areas.doubtAnnotations()}>
            <X size={14} />
          </button>
        </li>
      {/if}
      {#each listed as area (area.id)}
        {const point = (): void => void (areas.pointedId = area.id)}
        {const leave = (): void => (areas.pointedId = undefined)}
        <li class="row" onpointerenter={point} onpointerleave={leave} onfocusin={point} onfocusout={leave}>
          <span class="grow truncate" title={area.name}>{area.name} <span class="muted">#{area.id}</span></span>
          <span class="small muted">{remarkOn(area)}</span>
          <button class="icon" title="Remove area {area.id}" onclick={() => areas.remove(area.id)}>
            <X size={14} />
          </button>
        </li>
      {/each}
    </ul>
    {#if listed.length === 0 && !isAnnotated}<p class="small muted">{KINDS[kind].whenNone}</p>{/if}
  </section>
{/each}

<style>
  section {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
  h3 {
    font-size: inherit;
  }
  .swatch {
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 2px;
  }
  ul {
    margin: 6px 0 0;
    padding: 0;
  }
  li {
    padding-left: 18px;
    border-radius: var(--radius);
    white-space: nowrap;
  }
  li:hover {
    background: var(--hover);
  }
</style>

<!-- @component A scene's band, geometry and metadata. What its file does not state can be set. -->
<script lang="ts">
  import type { SceneView } from '../../src-preload/contract/scenes.ts';
  import { count } from '../../src-preload/shared/words.ts';
  import GeometryForm from '../components/GeometryForm.svelte';
  import type { SceneGeometry } from './geometry.svelte.ts';

  let { view, path, scene }: { view: SceneView; path: string; scene: SceneGeometry } = $props();

  const bands = $derived(view.bands.length > 1 && !view.complex ? [...view.bands, 'iq'] : view.bands);
</script>

<section class="stack">
  <h3 class="eyebrow">Geometry</h3>
  <GeometryForm
    given={scene.options.geometry ?? {}}
    known={scene.known}
    onchange={(geometry) => scene.change({ geometry })}
  />
  {#if !scene.resolved.geometry.spacingM}
    <p class="small muted">With no spacing, distances are in pixels, and each class's own spacing is assumed.</p>
  {/if}
</section>
<section class="stack">
  <h3 class="eyebrow">File</h3>
  <dl class="small">
    <dt>Path</dt>
    <dd>{path}</dd>
    <dt>Format</dt>
    <dd>{view.format}</dd>
    {#if bands.length > 1}
      <dt>Band</dt>
      <dd>
        <select
          aria-label="Band"
          value={view.band}
          onchange={({ currentTarget }) => scene.change({ band: currentTarget.value })}
        >
          {#each bands as band (band)}<option value={band}>
              {band === 'iq' ? 'The first two, as I and Q' : band}
            </option>{/each}
        </select>
      </dd>
    {/if}
    <dt>Pixels</dt>
    <dd>{count(view.width)} × {count(view.height)}, {view.complex ? 'complex' : 'detected'}</dd>
    {#each Object.entries(view.metadata) as [name, value] (name)}
      <dt>{name}</dt>
      <dd>{value}</dd>
    {/each}
  </dl>
</section>

<style>
  dl {
    grid-template-columns: 92px minmax(0, 1fr);
    align-items: baseline;
    gap: 4px 8px;
  }
  dt {
    overflow-wrap: anywhere;
  }
</style>

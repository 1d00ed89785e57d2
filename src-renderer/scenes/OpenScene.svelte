<script lang="ts">
  import { onDestroy, tick, untrack } from 'svelte';
  import type { SceneView } from '../../src-preload/contract/scenes.ts';
  import type { Stretch } from '../../src-preload/shared/terms.ts';
  import Advice from '../components/Advice.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { attempt } from '../core/toasts.svelte.ts';
  import AreaList from './AreaList.svelte';
  import { SceneAreas } from './scene-areas.svelte.ts';
  import { SceneGeometry } from './geometry.svelte.ts';
  import { Gestures } from './gestures.svelte.ts';
  import Histogram from './Histogram.svelte';
  import Readout from './Readout.svelte';
  import { returnKeys } from '../core/return-keys.ts';
  import { SceneMap } from './scene-map.svelte.ts';
  import SceneFacts from './SceneFacts.svelte';
  import SelectedTarget from './SelectedTarget.svelte';
  import { session } from './session.svelte.ts';
  import TargetList from './TargetList.svelte';
  import { Targets } from './targets.svelte.ts';
  import Viewer from './Viewer.svelte';
  import ViewerToolbar from './ViewerToolbar.svelte';

  let { view, path, reopen }: { view: SceneView; path: string; reopen: () => Promise<void> } = $props();

  let checking: Promise<unknown> | undefined;
  let isClosed = false;
  onDestroy(() => (isClosed = true));

  /** A read that fails is most often a file that has been moved or changed, which opening it again explains. */
  function onReadFailure(error: unknown): void {
    checking ??= reopen()
      .then(tick)
      .then(() => isClosed || attempt(() => Promise.reject(error)))
      .finally(() => (checking = undefined));
  }

  // Other pixels have another key, and so another instance of this component.
  const first = untrack(() => view);
  const map = new SceneMap(first, onReadFailure);
  const targets = new Targets(first.id);
  const scene = new SceneGeometry(first.id);
  const areas = new SceneAreas(first.id);
  const gestures = new Gestures(map, targets, scene, areas);

  const remembered = session();
  const geometry = $derived(scene.resolved.geometry);
  const remap = $derived(remembered.remap ?? first.remap);
  let stretch: Stretch = $derived(first.stretches[remap]);

  $effect.pre(() => map.tiles.setStretch(stretch));
  $effect(() => {
    if (targets.previewError) untrack(() => void reopen());
  });
</script>

<div class="scene" {@attach returnKeys}>
  <div class="picture">
    <ViewerToolbar {map} {gestures} {targets} {areas} {remap} {geometry} />
    <Viewer {map} {gestures} {targets} {scene} {areas} />
    <Readout {map} view={first} onfailure={onReadFailure} />
  </div>
  <aside aria-label="Details">
    <div class="toolbar">
      <Segmented
        label="Panel"
        options={[
          ['targets', 'Targets'],
          ['areas', 'Areas'],
          ['scene', 'Display and geometry'],
        ]}
        bind:value={remembered.panel}
      />
    </div>
    <div class="pane" hidden={remembered.panel !== 'targets'}>
      <SelectedTarget {targets} {geometry} />
      <TargetList {targets} {path} {geometry} />
      {#if targets.saved.all.length > 0}
        <Advice subject={geometry} list={() => targets.saved.all.map(({ id }) => id)} />
      {/if}
    </div>
    {#if remembered.panel === 'areas'}
      <div class="facts stack"><AreaList {areas} {gestures} hasPositions={scene.northDeg !== undefined} /></div>
    {:else if remembered.panel === 'scene'}
      <div class="facts stack">
        <Histogram histogram={first.histogram} fitted={first.stretches[remap]} bind:stretch />
        <SceneFacts {view} {path} {scene} />
      </div>
    {/if}
  </aside>
</div>

<style>
  .scene {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(300px, 22vw, 380px);
  }
  .picture,
  aside,
  .pane:not([hidden]) {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .pane {
    flex: 1;
  }
  aside {
    border-left: 1px solid var(--line);
    background: var(--panel);
  }
  aside > .toolbar > :global(*) {
    flex: 1;
  }
  .facts {
    gap: 18px;
    padding: 12px;
    overflow: auto;
  }
</style>

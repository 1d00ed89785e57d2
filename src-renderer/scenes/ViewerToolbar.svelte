<script lang="ts">
  import Diamond from '@lucide/svelte/icons/diamond';
  import Maximize from '@lucide/svelte/icons/maximize';
  import MousePointer2 from '@lucide/svelte/icons/mouse-pointer-2';
  import Pentagon from '@lucide/svelte/icons/pentagon';
  import Ruler from '@lucide/svelte/icons/ruler';
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import SquareDashed from '@lucide/svelte/icons/square-dashed';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import { AREA_KINDS } from '../../src-preload/shared/areas.ts';
  import { isDismissed } from '../../src-preload/shared/target-list.ts';
  import type { Geometry, Remap } from '../../src-preload/shared/terms.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { api } from '../core/api.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import ScattererToggle from './ScattererToggle.svelte';
  import DetectDialog from './DetectDialog.svelte';
  import type { Gestures, Tool } from './gestures.svelte.ts';
  import type { SceneAreas } from './scene-areas.svelte.ts';
  import type { SceneMap } from './scene-map.svelte.ts';
  import { session } from './session.svelte.ts';
  import type { Targets } from './targets.svelte.ts';

  const REMAPS: Record<Remap, string> = {
    'quarter-power': 'Quarter power',
    density: 'Density',
    brighter: 'Brighter',
    darker: 'Darker',
    'high-contrast': 'High contrast',
    log: 'Log',
    linear: 'Linear',
  };
  const TOOLS = [
    { tool: 'select', key: 'v', title: 'Pan and pick', Icon: MousePointer2 },
    { tool: 'box', key: 'b', title: 'Draw boxes', Icon: SquareDashed },
    { tool: 'oriented', key: 'w', title: 'Draw oriented boxes', Icon: Diamond },
    { tool: 'area', key: 'p', title: 'Draw areas', Icon: Pentagon },
    { tool: 'ruler', key: 'r', title: 'Measure', Icon: Ruler },
  ] as const;

  let {
    map,
    gestures,
    targets,
    areas,
    remap,
    geometry,
  }: { map: SceneMap; gestures: Gestures; targets: Targets; areas: SceneAreas; remap: Remap; geometry: Geometry } =
    $props();

  const zoomBy = (factor: number): void => map.zoomTo(map.frame.resolution / factor);
  const zoomPercent = $derived(Number((100 / map.frame.resolution).toPrecision(map.frame.resolution > 1 ? 2 : 4)));

  /** The tool for areas, chosen again, goes on to the next kind of them. */
  function choose(tool: Tool): void {
    if (tool !== 'area') return gestures.choose(tool);
    const index = AREA_KINDS.indexOf(areas.kind) + Number(gestures.tool === 'area');
    gestures.chooseArea(AREA_KINDS[index % AREA_KINDS.length]);
    session().panel = 'areas';
  }

  function cycleRemap({ shiftKey }: KeyboardEvent): void {
    const remaps = Object.keys(REMAPS) as Remap[];
    session().remap = remaps.at((remaps.indexOf(remap) + (shiftKey ? -1 : 1)) % remaps.length);
  }

  async function detect(): Promise<void> {
    const { sceneId: id, saved } = targets;
    if (areas.searchedShare === 0) {
      session().panel = 'areas';
      throw new Error('The areas leave nothing of this scene to search.');
    }
    const defaults = await api.detections.defaults();
    const last = saved.search?.settings ?? session().settings ?? defaults;
    const settings = await openDialog(DetectDialog, {
      last,
      defaults,
      spacingM: geometry.spacingM,
      again: saved.search !== null,
    });
    if (!settings) return;
    Object.assign(session(), { settings, panel: 'targets' });
    await api.detections.run({ id, settings });
    await saved.refresh();
    toast(
      `The search is done. This scene has ${counted(saved.all.filter((one) => !isDismissed(one)).length, 'target')}.`,
    );
  }

  useShortcuts('Viewing a scene', [
    ...TOOLS.map(({ tool, key, title }) => ({ keys: key, title, run: () => choose(tool) })),
    { keys: ['[Shift]++', '=', 'NumpadAdd'], shown: '+', title: 'Zoom in', repeats: true, run: () => zoomBy(2) },
    { keys: '-', title: 'Zoom out', repeats: true, run: () => zoomBy(1 / 2) },
    { keys: 'f', title: 'Fit the whole scene', run: () => map.fit() },
    { keys: 'z', title: 'Zoom to 100%', run: () => map.zoomTo(1) },
    { keys: '[Shift]+m', title: 'Next remap; with Shift, the one before', run: cycleRemap },
    { keys: 'Shift+r', title: 'Mark the scene as fully reviewed', run: () => areas.markReviewed() },
    { keys: 'd', title: 'Detect targets', run: () => attempt(detect) },
  ]);
</script>

<div class="toolbar">
  <div class="row tight" role="group" aria-label="Tool">
    {#each TOOLS as { tool, key, title, Icon } (tool)}
      <button
        class="icon"
        title="{title} ({key.toUpperCase()})"
        aria-pressed={gestures.tool === tool}
        onclick={() => choose(tool)}
      >
        <Icon size={16} />
      </button>
    {/each}
  </div>
  <div class="row tight" role="group" aria-label="Zoom">
    <button class="icon" title="Zoom out (-)" data-repeats onclick={() => zoomBy(1 / 2)}><ZoomOut size={16} /></button>
    <button class="quiet zoom" title="Zoom to 100% (Z)" onclick={() => map.zoomTo(1)}>
      {zoomPercent < 10 ? zoomPercent : Math.round(zoomPercent)}%
    </button>
    <button class="icon" title="Zoom in (+)" data-repeats onclick={() => zoomBy(2)}><ZoomIn size={16} /></button>
    <button class="icon" title="Fit the whole scene (F)" onclick={() => map.fit()}><Maximize size={15} /></button>
  </div>
  <select
    aria-label="Remap"
    title="Remap (M)"
    value={remap}
    onchange={({ currentTarget }) => (session().remap = currentTarget.value as Remap)}
  >
    {#each Object.entries(REMAPS) as [value, title] (value)}<option {value}>{title}</option>{/each}
  </select>
  <ScattererToggle complex={map.scene.complex} />
  <span class="grow"></span>
  <button class="primary" title="Detect targets (D)" onclick={() => attempt(detect)}>
    <ScanSearch size={15} />Detect…
  </button>
</div>

<style>
  .tight {
    flex: none;
    gap: 2px;
  }
  .zoom {
    width: 52px;
    padding: 0;
    font-variant-numeric: tabular-nums;
  }
</style>

<!-- @component The scatterers of the boxes that are in view, over a scene. They are fitted as the boxes come near. -->
<script lang="ts">
  import { least, sort, sum } from 'd3';
  import { SCATTERER_NAMES } from '../../src-preload/shared/scatterer-marks.ts';
  import type { Box, Geometry } from '../../src-preload/shared/terms.ts';
  import { api } from '../core/api.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { Batches } from '../core/query.svelte.ts';
  import { isDismissed } from '../../src-preload/shared/target-list.ts';
  import { centreOf } from '../../src-preload/shared/boxes.ts';
  import type { SceneMap } from './scene-map.svelte.ts';
  import type { Targets } from './targets.svelte.ts';
  import Marks from '../scattering/Marks.svelte';
  import { kindOf, viewing } from '../scattering/state.svelte.ts';
  import StudyDialog from '../scattering/StudyDialog.svelte';

  /** Further out than this many scene pixels to one on the screen, marks would hide the targets. */
  const MAX_RESOLUTION = 1;

  /** From this close, single marks are told apart. */
  const CLOSE_RESOLUTION = 1 / 4;

  /** The boxes nearest the middle of the view that are shown, and those that are asked for at a time. */
  const MAX_BOXES = 64;
  const BATCH = 8;

  let { map, targets, geometry }: { map: SceneMap; targets: Targets; geometry: Geometry } = $props();

  const kind = $derived(kindOf(map.scene.complex));
  const { box: seen, resolution } = $derived(map.frame);
  const { selected, sceneId } = $derived(targets);

  // A box is known by its corners, which outlast the lists that it comes in.
  const fits = new Batches(
    (keys: string[]) => api.scatterers.inBoxes({ sceneId, boxes: keys.map((key) => JSON.parse(key) as Box) }),
    { size: BATCH, kept: 16 * MAX_BOXES, stamp: () => JSON.stringify(geometry) },
  );

  const boxes = $derived.by(() => {
    if (!viewing().inScene || resolution > MAX_RESOLUTION) return [];
    const [x, y] = centreOf(seen);
    const others = targets.drawn.filter((target) => target.id !== selected?.id && !isDismissed(target));
    const inView = others.filter(
      ({ box }) => box[2] > seen[0] && box[0] < seen[2] && box[3] > seen[1] && box[1] < seen[3],
    );
    const nearest = sort(inView, ({ box }) => Math.hypot(box[0] - x, box[1] - y));
    return [...(selected ? [selected] : []), ...nearest].slice(0, MAX_BOXES).map(({ box }) => box);
  });
  const wanted = $derived([...new Set(boxes.map((box) => JSON.stringify(box)))]);
  const shown = $derived(wanted.filter((key) => fits.get(key)));
  const reason = $derived(fits.query.error ?? shown.map((key) => fits.get(key)!.reason).find(Boolean));
  const busy = $derived(shown.length < wanted.length && !fits.query.error);

  $effect(() => fits.want(wanted));

  function zoomIn(): void {
    const [x, y] = map.centre;
    const target = selected ?? least(targets.drawn, ({ box }) => Math.hypot(box[0] - x, box[1] - y));
    if (target) map.centreOn(centreOf(target.box));
    map.zoomTo(CLOSE_RESOLUTION / 2);
  }

  const open = (): unknown =>
    selected && openDialog(StudyDialog, { subject: { sceneId, box: [...selected.box] }, kind });

  useShortcuts('Scatterers of the selection', [
    { keys: 'o', title: 'Open them at full size, or beside the pinned chip', run: open },
  ]);
</script>

{#if viewing().inScene}
  <svg
    viewBox="{seen[0]} {seen[1]} {seen[2] - seen[0]} {seen[3] - seen[1]}"
    style:--pen="{Math.min(0.45 / resolution, 1.6)}px"
    aria-hidden="true"
  >
    {#each shown as key (key)}<Marks centres={fits.get(key)!.centres} />{/each}
  </svg>
  <div class="legend row small" role="status">
    {#if resolution > MAX_RESOLUTION}
      Zoom in to see {SCATTERER_NAMES[kind]}s
    {:else if boxes.length === 0}
      Detect targets, click one or draw a box to see its {SCATTERER_NAMES[kind]}s
    {:else}
      {counted(
        sum(shown, (key) => fits.get(key)!.centres.length),
        SCATTERER_NAMES[kind],
      )} in {counted(shown.length, 'box', 'boxes')}{busy ? '…' : ''}
    {/if}
    {#if reason}<span class="warn">Nothing can be fitted in one: {reason}</span>{/if}
    {#if resolution > CLOSE_RESOLUTION}<button onclick={zoomIn}>Zoom in</button>{/if}
    {#if selected}<button onclick={open}>Open the selection <kbd>O</kbd></button>{/if}
  </div>
{/if}

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  .legend {
    position: absolute;
    top: 10px;
    left: 10px;
    max-width: calc(100% - 20px);
    min-height: 32px;
    padding: 4px 8px;
    border-radius: 4px;
    background: #0e1116d9;
  }
  button {
    height: 24px;
    pointer-events: auto;
  }
</style>

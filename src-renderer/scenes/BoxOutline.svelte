<!-- @component The box that is selected or being drawn, inside the viewer's SVG: its handles, size and heading. -->
<script lang="ts">
  import { degrees } from '../../src-preload/shared/geometry.ts';
  import { boxAround } from '../../src-preload/shared/oriented-box.ts';
  import { outlineOf, sizeOf, sizeText } from '../../src-preload/shared/target-list.ts';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { axesOf, longerAxisOf, type Shape } from './box-edits.ts';
  import type { SceneGeometry } from './geometry.svelte.ts';
  import type { Gestures } from './gestures.svelte.ts';
  import type { SceneMap } from './scene-map.svelte.ts';

  const HANDLE_PX = 7;

  /** From the box, or its knob, down to the foot of its caption. */
  const CAPTION_PX = 20;

  let { map, gestures, scene, shape }: { map: SceneMap; gestures: Gestures; scene: SceneGeometry; shape: Shape } =
    $props();

  const { geometry } = $derived(scene.resolved);
  const { corners } = $derived(shape);
  const outline = $derived(outlineOf(shape).map((corner) => map.toScreen(corner)));
  const stalk = $derived(gestures.knobOf(shape)?.map((point) => map.toScreen(point)));
  const bounds = $derived(boxAround([...outline, ...(stalk ?? [])]));
  const extent = query(
    () => (corners && geometry.spacingM ? api.geometry.extent({ id: scene.id, corners }) : undefined),
    {
      follows: 'nothing',
    },
  );

  const heading = $derived.by(() => {
    const frame = axesOf(shape);
    const [right, down] = frame.axes[longerAxisOf(frame)];
    const angleDeg = geometry.spacingM
      ? extent.value?.headingDeg
      : (Math.round(degrees(Math.atan2(right, -down))) + 360) % 180;
    const from = geometry.spacingM && scene.northDeg !== undefined ? 'north' : 'up';
    return angleDeg === undefined ? '' : ` · ${angleDeg}° from ${from}`;
  });
</script>

{#each ['halo', 'line'] as layer (layer)}
  <polygon class={layer} points={outline.join(' ')} />
  {#if stalk}<polyline class={layer} points={stalk.join(' ')} />{/if}
{/each}
{#each outline as [x, y], corner (corner)}
  <rect class="handle" x={x - HANDLE_PX / 2} y={y - HANDLE_PX / 2} width={HANDLE_PX} height={HANDLE_PX} />
{/each}
{#if stalk}<circle class="handle knob" cx={stalk[1][0]} cy={stalk[1][1]} r="4.5" />{/if}
{#if corners}
  <text x={(bounds[0] + bounds[2]) / 2} y={bounds[3] + CAPTION_PX}>
    {sizeText(sizeOf({ ...shape, extent: null }, geometry))}{heading}
  </text>
{/if}

<style>
  .halo {
    stroke: #000a;
    stroke-width: 4;
  }
  .line {
    stroke: #fff;
  }
  .handle {
    fill: #fff;
    stroke: #000;
    stroke-width: 1;
  }
  text {
    fill: #fff;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    paint-order: stroke;
    stroke: #000d;
    stroke-linejoin: round;
    stroke-width: 5;
    text-anchor: middle;
  }
</style>

<!-- @component The outline of an area while it is drawn, inside the viewer's SVG, and the keys that end it. -->
<script lang="ts">
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import type { Gestures } from './gestures.svelte.ts';
  import type { SceneMap } from './scene-map.svelte.ts';

  let { map, gestures, colour }: { map: SceneMap; gestures: Gestures; colour: string } = $props();

  const points = $derived(gestures.polygon?.map((corner) => map.toScreen(corner)) ?? []);

  useShortcuts('Drawing an area', [
    { keys: 'Enter', title: 'Close the outline', run: () => gestures.closePolygon() },
    { keys: ['Backspace', 'Delete'], title: 'Take back the last corner', run: () => gestures.dropCorner() },
  ]);
</script>

<polygon points={points.join(' ')} stroke={colour} fill="{colour}26" fill-rule="evenodd" />
{#each points as [cx, cy], index (index)}<circle
    {cx}
    {cy}
    r="3.5"
    fill={colour}
    stroke="#000"
    stroke-width="1"
  />{/each}

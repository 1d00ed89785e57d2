<!-- @component One of a fit's three pictures, with its marks over it. -->
<script lang="ts">
  import { extent } from 'd3';
  import type { ScatterView } from '../../src-preload/contract/scatterers.ts';
  import GreyImage from '../components/GreyImage.svelte';
  import Marks from './Marks.svelte';
  import { PICTURES, viewing } from './state.svelte.ts';

  /** In pixels: the ground that is shown about the centres, and the least that is shown at all. */
  const MARGIN = 8;
  const MIN_SIDE = 48;

  interface Props {
    view: ScatterView;
    /** The centres to zoom to. They stay while the count changes, so that the picture does not move. */
    framed: ScatterView['centres'];
    hovered?: number;
  }

  let { view, framed, hovered = $bindable() }: Props = $props();

  const { picture, marked, zoomed } = $derived(viewing());
  const { region } = $derived(view);

  const viewBox = $derived.by(() => {
    if (!zoomed || framed.length === 0) return [region.x, region.y, region.width, region.height];
    const [left = 0, right = 0] = extent(framed.flatMap(({ x, ends }) => (ends ? [ends[0], ends[2]] : [x])));
    const [top = 0, bottom = 0] = extent(framed, ({ y }) => y);
    const wanted = Math.max(Math.max(right - left, bottom - top) + 2 * MARGIN, MIN_SIDE);
    const [width, height] = [Math.min(wanted, region.width), Math.min(wanted, region.height)];
    const start = (middle: number, side: number, low: number, size: number): number =>
      Math.min(Math.max(middle + 0.5 - side / 2, low), low + size - side);
    const x = start((left + right) / 2, width, region.x, region.width);
    return [x, start((top + bottom) / 2, height, region.y, region.height), width, height];
  });
</script>

<svg viewBox={viewBox.join(' ')} role="img" aria-label={PICTURES.find((one) => one.picture === picture)?.title}>
  <foreignObject {...region}><GreyImage image={view[picture]} /></foreignObject>
  {#if marked}<Marks centres={view.centres} bind:hovered />{/if}
</svg>

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    background: #000;
    image-rendering: pixelated;
  }
</style>

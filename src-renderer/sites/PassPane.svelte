<!-- @component One pass on the site's ground, with the changes over it. -->
<script lang="ts">
  import DragPan from 'ol/interaction/DragPan.js';
  import MouseWheelZoom from 'ol/interaction/MouseWheelZoom.js';
  import PinchZoom from 'ol/interaction/PinchZoom.js';
  import Layer from 'ol/layer/Layer.js';
  import OlMap, { type FrameState } from 'ol/Map.js';
  import type View from 'ol/View.js';
  import { untrack } from 'svelte';
  import { scaleBarOf } from '../../src-preload/shared/distances.ts';
  import type { GroundGrid } from '../../src-preload/shared/ground-grid.ts';
  import { boxAround, cornersOf } from '../../src-preload/shared/oriented-box.ts';
  import type { Box, Point } from '../../src-preload/shared/terms.ts';
  import { drawMarks, type Mark } from './marks.ts';
  import type { PassPicture } from './pass-picture.svelte.ts';

  const SCALE_BAR_PX = 120;

  interface Props {
    title: string;
    view: View;
    picture: PassPicture;
    grid: GroundGrid | undefined;
    inMetres: boolean;
    marks: Mark[];
    side: 'fromId' | 'toId';
    selected: Mark | undefined;
    onpick: (point: Point, resolution: number) => void;
  }

  let { title, view, picture, grid, inMetres, marks, side, selected, onpick }: Props = $props();

  let resolution = $state(1);
  const scaleBar = $derived(
    scaleBarOf(resolution, SCALE_BAR_PX, { spacingM: inMetres ? { x: 1, y: 1 } : undefined, plane: 'ground' }),
  );
  const canvas = document.createElement('canvas');
  canvas.style.cssText = 'position: absolute; width: 100%; height: 100%';

  function render({ size, extent, viewState }: FrameState): HTMLCanvasElement {
    const [left, , , top] = extent!;
    resolution = viewState.resolution;
    [canvas.width, canvas.height] = size.map((px) => Math.round(px * devicePixelRatio));
    const context = canvas.getContext('2d')!;
    context.scale(devicePixelRatio, devicePixelRatio);
    const toScreen = ([east, north]: Point): Point => [
      (east - left) / viewState.resolution,
      (top - north) / viewState.resolution,
    ];
    if (grid) picture.draw(context, grid, cornersOf(extent as Box), toScreen, viewState.resolution);
    drawMarks(context, marks, side, selected, toScreen, viewState.resolution);
    return canvas;
  }

  const map = new OlMap({
    view: untrack(() => view),
    layers: [new Layer({ render })],
    controls: [],
    interactions: [new DragPan(), new PinchZoom(), new MouseWheelZoom({ duration: 150 })],
  });
  map.on('click', ({ coordinate }) => onpick(coordinate as Point, resolution));

  export function fit(): void {
    if (grid) view.fit(boxAround(grid.points), { size: map.getSize(), padding: [12, 12, 12, 12] });
  }

  function mount(element: HTMLElement): () => void {
    map.setTarget(element);
    return () => map.dispose();
  }

  $effect(() => {
    void [picture.paintings, grid, marks, selected];
    if (!view.isDef()) fit();
    map.render();
  });
</script>

<div class="pane">
  <div
    class="map"
    role="application"
    aria-label={title}
    onpointerdown={() => (document.activeElement as HTMLElement).blur()}
    {@attach mount}
  ></div>
  <h3 class="tag title">{title}</h3>
  {#if picture.failure}<p class="tag failure" role="alert">{picture.failure}</p>{/if}
  <div class="tag scale" role="img" aria-label="Scale: {scaleBar.text}">
    {scaleBar.text.replace(' ground', '')}
    <div style:width="{scaleBar.px}px"></div>
  </div>
</div>

<style>
  /* The picture is dark under either theme, and so is all that lies over it. */
  .pane {
    position: relative;
    height: 100%;
    overflow: hidden;
    background: var(--canvas);
    color: var(--text);
    color-scheme: dark;
    user-select: none;
  }
  .map {
    position: absolute;
    inset: 0;
    touch-action: none;
  }
  .tag {
    position: absolute;
    left: 10px;
    padding: 4px 8px;
    border-radius: 4px;
    background: #0e1116d9;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    pointer-events: none;
  }
  .title {
    top: 10px;
  }
  .failure {
    top: 44px;
    right: 10px;
  }
  .scale {
    bottom: 10px;
  }
  .scale div {
    height: 6px;
    border: 1.5px solid;
    border-top: 0;
  }
</style>

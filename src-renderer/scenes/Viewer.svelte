<!-- @component The map, and all that is drawn over it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { AREA_WORDS } from '../../src-preload/shared/areas.ts';
  import { api } from '../core/api.ts';
  import { inTurn } from '../core/input.ts';
  import { query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import ScattererLayer from './ScattererLayer.svelte';
  import AreaOutline from './AreaOutline.svelte';
  import BoxOutline from './BoxOutline.svelte';
  import Compass from './Compass.svelte';
  import { distanceText, scaleBarOf } from '../../src-preload/shared/distances.ts';
  import { AREA_COLOURS, drawAreas } from './draw-areas.ts';
  import { drawTargets, paletteOf } from './draw-targets.ts';
  import type { SceneGeometry } from './geometry.svelte.ts';
  import type { Gestures } from './gestures.svelte.ts';
  import OverviewMap from './OverviewMap.svelte';
  import type { SceneAreas } from './scene-areas.svelte.ts';
  import type { Point, SceneMap } from './scene-map.svelte.ts';
  import { session } from './session.svelte.ts';
  import type { Targets } from './targets.svelte.ts';

  const SCALE_BAR_PX = 140;
  const PURPOSES = { box: 'to draw a box', ruler: 'to measure', range: 'from a target along its shadow' };
  const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  /** In pixels of the screen. A key that is held goes `HELD_SPEED` times as far with each repeat. */
  const STEP_PX = { pan: 10, nudge: 2 };
  const HELD_SPEED = 4;
  const TURN_DEG = { fine: 1, coarse: 15 };

  let {
    map,
    gestures,
    targets,
    scene,
    areas,
  }: { map: SceneMap; gestures: Gestures; targets: Targets; scene: SceneGeometry; areas: SceneAreas } = $props();

  const { geometry } = $derived(scene.resolved);
  const measured = $derived(gestures.tool === 'ruler' ? gestures.line : undefined);
  const distanceM = query(
    () => measured && api.geometry.distance({ id: scene.id, from: measured[0], to: measured[1] }),
    { follows: 'nothing' },
  );
  let hidden = $state(false);
  const outlined = $derived(gestures.dragged ?? targets.selected);
  const { pointedOut } = $derived(session());
  const scaleBar = $derived(scaleBarOf(map.frame.resolution, SCALE_BAR_PX, geometry));
  const steppedTo = $derived(targets.stepping && targets.selected?.id);

  const hint = $derived.by(() => {
    const { tool, dragged, polygon } = gestures;
    if (tool === 'select') return undefined;
    if (tool === 'oriented')
      return dragged ? 'Click, or press C, at its side.' : 'Drag along the object from end to end, or press C at each.';
    if (tool !== 'area') return `Drag ${PURPOSES[tool]}, or press C at each end. Esc goes back to panning.`;
    if (polygon) return 'Enter closes the outline, and Backspace takes a corner back.';
    return `An area ${AREA_WORDS[areas.kind]}: click or press C at each corner, or drag. P changes its kind.`;
  });

  $effect(() => {
    if (steppedTo) untrack(() => map.reveal(targets.selected!.box));
  });

  $effect(() => {
    if (targets.stepping) session().pointedOut = undefined;
  });

  function mount(element: HTMLElement): () => void {
    untrack(() => (map.ol.setTarget(element), map.ol.renderSync()));
    return () => map.ol.dispose();
  }

  function draw(canvas: HTMLCanvasElement): void {
    const palette = paletteOf(canvas);
    $effect(() => drawTargets(canvas, map.frame, targets.drawn, palette));
  }

  const stepOf = ({ key, repeat }: KeyboardEvent, px: number): number[] =>
    ARROWS[key].map((way) => way * px * (repeat ? HELD_SPEED : 1));

  function turn({ code, shiftKey, repeat }: KeyboardEvent): void {
    const angleDeg = shiftKey ? TURN_DEG.coarse : TURN_DEG.fine * (repeat ? HELD_SPEED : 1);
    gestures.turn(code === 'Comma' ? -angleDeg : angleDeg);
  }

  /** With no key, the window has lost the focus, and will not hear of any key that is let go. */
  function letGo(key?: string): void {
    if (!key || key.toLowerCase() === 'h') hidden = false;
    // The arrows that were pressed before it may still be waiting their turn.
    if (!key || key === 'Alt') inTurn(() => gestures.endNudge());
  }

  useShortcuts('Moving about a scene', [
    {
      keys: 'Shift+(Arrow.*)',
      repeats: true,
      shown: 'Shift Arrows',
      title: 'Pan, and aim the crosshair',
      run: (event) => gestures.aim(stepOf(event, STEP_PX.pan)),
    },
    { keys: 'c', title: 'Pick, draw or measure at the crosshair', run: () => gestures.press() },
    {
      keys: 'Alt+[Shift]+(Arrow.*)',
      repeats: true,
      shown: 'Alt Arrows',
      title: 'Move the box; with Shift, resize',
      run: (event) => gestures.nudge(stepOf(event, STEP_PX.nudge), event.shiftKey),
    },
    {
      keys: 'Alt+[Shift]+(Comma|Period)',
      repeats: true,
      shown: 'Alt , .',
      title: 'Turn the box; with Shift, by 15°',
      run: turn,
    },
    { keys: 'g', title: 'Set the range direction along a shadow', run: () => gestures.choose('range') },
    { keys: 'h', title: 'Hide the overlays while it is held', run: () => (hidden = true) },
    { keys: 'Escape', title: 'Put the tool away, or select nothing', run: () => gestures.backOut() },
  ]);
</script>

<svelte:window onkeyup={({ key }) => letGo(key)} onblur={() => letGo()} />

<div class="viewer">
  <!-- OpenLayers takes the pointer's events, so the focus would otherwise stay in a field and keep the keys. -->
  <div
    class="map"
    role="application"
    aria-label="Scene"
    style:cursor={gestures.cursor}
    onpointerdown={() => (document.activeElement as HTMLElement).blur()}
    onpointerleave={() => (map.cursor = undefined)}
    {@attach mount}
  ></div>
  <div class="overlays" {hidden}>
    {#if areas.all.length > 0}
      <canvas {@attach (canvas) => drawAreas(canvas, map, areas.all, areas.pointedId)}></canvas>
    {/if}
    <canvas {@attach draw}></canvas>
    <ScattererLayer {map} {targets} {geometry} />
    <svg aria-hidden="true">
      {#if outlined}<BoxOutline {map} {gestures} {scene} shape={outlined} />{/if}
      {#if gestures.polygon}<AreaOutline {map} {gestures} colour={AREA_COLOURS[areas.kind]} />{/if}
      {#if pointedOut?.sceneId === scene.id && !outlined}
        {const [x0, y0, x1, y1] = $derived([...map.toScreen(pointedOut.box), ...map.toScreen(pointedOut.box.slice(2))])}
        <rect class="ruler" stroke-dasharray="5 3" x={x0} y={y0} width={x1 - x0} height={y1 - y0} />
      {/if}
      {#if gestures.line}
        {const ends = $derived(gestures.line.map((end) => map.toScreen(end)))}
        <marker id="arrowhead" viewBox="-8 -5 10 10" markerWidth="9" markerHeight="9" orient="auto">
          <path class="ruler" d="M-7,-4L0,0L-7,4" />
        </marker>
        <polyline class="halo" points={ends.join(' ')} />
        <polyline
          class="ruler"
          points={ends.join(' ')}
          marker-end={gestures.tool === 'range' ? 'url(#arrowhead)' : undefined}
        />
        {#each ends.slice(0, measured ? 2 : 1) as [cx, cy], end (end)}<circle class="handle" {cx} {cy} r="3.5" />{/each}
      {/if}
      {#if map.aiming}
        <svg x="50%" y="50%">
          {#each ['halo', 'selection'] as layer (layer)}<path class={layer} d="M-14,0h9m10,0h9M0,-14v9m0,10v9" />{/each}
        </svg>
      {/if}
    </svg>
    {#if measured}
      {const [from, to] = $derived(measured)}
      <output class="tag hint" aria-label="Distance">
        {distanceText(to[0] - from[0], to[1] - from[1], geometry, distanceM.value)}
      </output>
    {:else if hint}
      <p class="tag hint">{hint}</p>
    {/if}
    <Compass {scene} {gestures} />
    <div class="tag scale" role="img" aria-label="Scale: {scaleBar.text}">
      {scaleBar.text}
      <div style:width="{scaleBar.px}px"></div>
    </div>
    <OverviewMap {map} />
  </div>
</div>

<style>
  /* The picture is dark under either theme, and so is all that lies over it. */
  .viewer {
    position: relative;
    flex: 1;
    overflow: hidden;
    background: var(--canvas);
    color: var(--text);
    color-scheme: dark;
    user-select: none;
  }
  .map,
  .overlays,
  canvas,
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  .map {
    touch-action: none;
  }
  .overlays {
    pointer-events: none;
  }
  svg {
    overflow: visible;
    fill: none;
    stroke-width: 1.5;
  }
  .halo {
    stroke: #000a;
    stroke-width: 4;
  }
  .selection {
    stroke: #fff;
  }
  .ruler {
    stroke: var(--warn);
  }
  .handle {
    fill: #fff;
    stroke: #000;
    stroke-width: 1;
  }
  .tag {
    position: absolute;
    padding: 4px 8px;
    border-radius: 4px;
    background: #0e1116d9;
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .hint {
    top: 10px;
    left: 50%;
    translate: -50%;
  }
  .scale {
    bottom: 10px;
    left: 10px;
  }
  .scale div {
    height: 6px;
    margin-bottom: 2px;
    border: 1.5px solid;
    border-top: 0;
  }
</style>

<!-- @component The range and north arrows. Pressing it takes up the tool that sets range along a shadow. -->
<script lang="ts">
  import { ASSUMED_GEOMETRY } from '../../src-preload/shared/constants.ts';
  import { angleOf } from '../../src-preload/shared/geometry.ts';
  import { geometryText } from '../../src-preload/shared/geometry-words.ts';
  import type { SceneGeometry } from './geometry.svelte.ts';
  import type { Gestures } from './gestures.svelte.ts';

  let { scene, gestures }: { scene: SceneGeometry; gestures: Gestures } = $props();

  const { geometry, origins } = $derived(scene.resolved);
  const origin = $derived(origins.rangeDirection ?? 'assumed');
  const rangeDeg = $derived(angleOf(geometry.rangeDirection ?? ASSUMED_GEOMETRY.rangeDirection));
  const text = $derived(geometryText(geometry, 'rangeDirection'));
  const north = $derived(scene.northDeg === undefined ? undefined : `North ${Math.round(scene.northDeg) % 360}°`);
</script>

<button
  class="compass"
  aria-pressed={gestures.tool === 'range'}
  title={origin === 'stated' ? 'Shadows fall along the arrow' : 'Set the range direction along a shadow (G)'}
  disabled={origin === 'stated'}
  onclick={() => gestures.choose(gestures.tool === 'range' ? 'select' : 'range')}
>
  <svg viewBox="-36 -36 72 72" role="img" aria-hidden={!north} aria-label={north}>
    <circle r="22" />
    {#if scene.northDeg !== undefined}
      <g class="north" transform="rotate({scene.northDeg})">
        <path d="M0,0V-22M-3,-16L0,-22L3,-16" />
        <text transform="translate(0 -29) rotate({-scene.northDeg})">N</text>
      </g>
    {/if}
    <g class="range {origin}" transform="rotate({rangeDeg})">
      <path class="shaft" d="M0,19V-17" />
      <path d="M-5,-11L0,-19L5,-11" />
    </g>
  </svg>
  <span>Range {text.toLowerCase()}</span>
  <span class="origin {origin}">{origin}</span>
</button>

<style>
  .compass {
    position: absolute;
    top: 10px;
    right: 10px;
    flex-direction: column;
    gap: 0;
    height: auto;
    padding: 2px 8px 6px;
    border-color: transparent;
    background: #0e1116d9;
    color: var(--text);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    font-weight: 400;
    opacity: 1;
    pointer-events: auto;
  }
  .compass[aria-pressed='true'] {
    border-color: var(--accent);
  }
  svg {
    width: 72px;
    height: 72px;
    fill: none;
    stroke: currentColor;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  circle {
    stroke: var(--line-strong);
  }
  text {
    fill: currentColor;
    stroke: none;
    font-size: 10px;
    text-anchor: middle;
    dominant-baseline: central;
  }
  .north,
  .origin {
    color: var(--text-muted);
  }
  .range {
    color: var(--accent);
    stroke-width: 2;
  }
  .assumed {
    color: var(--warn);
  }
  .assumed .shaft {
    stroke-dasharray: 3 4;
  }
</style>

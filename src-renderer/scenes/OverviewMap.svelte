<!-- @component The whole scene, with the part that is in view. A click or a drag goes there. -->
<script lang="ts">
  import { TILE_PX, topLevelOf } from '../../src-preload/shared/display.ts';
  import type { SceneMap } from './scene-map.svelte.ts';

  const SIDE_PX = 150;

  let { map }: { map: SceneMap } = $props();

  const { width, height } = $derived(map.scene);
  const scale = $derived(SIDE_PX / Math.max(width, height));
  const [x0, y0, x1, y1] = $derived(map.frame.box);
  const allInView = $derived(x0 <= 0 && y0 <= 0 && x1 >= width && y1 >= height);

  function showThumbnail(frame: HTMLElement): void {
    const { thumbnail } = map.tiles;
    thumbnail.style.width = `${TILE_PX * 2 ** topLevelOf(map.scene) * scale}px`;
    frame.prepend(thumbnail);
  }

  function go(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    map.centreOn([event.offsetX / scale, event.offsetY / scale]);
  }
</script>

<div
  class="overview"
  role="img"
  aria-label="Overview map"
  hidden={allInView}
  style:width="{width * scale}px"
  style:height="{height * scale}px"
  onpointerdown={go}
  onpointermove={go}
  {@attach showThumbnail}
>
  <div
    style:left="{((x0 + x1) / 2) * scale}px"
    style:top="{((y0 + y1) / 2) * scale}px"
    style:width="{(x1 - x0) * scale}px"
    style:height="{(y1 - y0) * scale}px"
  ></div>
</div>

<style>
  .overview {
    position: absolute;
    right: 10px;
    bottom: 10px;
    overflow: hidden;
    border-radius: 3px;
    background: #000;
    box-shadow:
      0 0 0 1px var(--line-strong),
      0 0 0 4px #0e1116d9;
    cursor: pointer;
    pointer-events: auto;
    touch-action: none;
  }
  .overview > :global(*) {
    position: absolute;
    pointer-events: none;
  }
  .overview > div {
    min-width: 6px;
    min-height: 6px;
    border: 1.5px solid var(--accent);
    box-shadow: 0 0 0 1px #000;
    translate: -50% -50%;
  }
</style>

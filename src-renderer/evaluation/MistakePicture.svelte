<script lang="ts">
  import type { Mistake } from '../../src-preload/contract/detector.ts';
  import { bitmapAddress } from '../components/bitmap.ts';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { showPlace } from '../scenes/session.svelte.ts';

  let { mistake }: { mistake: Mistake } = $props();

  const { sceneId, box, score, targetId } = $derived(mistake);
  const picture = query(() => api.scenes.picture({ id: sceneId, box }), { follows: 'nothing' });
  const [width, height] = $derived([box[2] - box[0], box[3] - box[1]]);
  const caption = $derived(score === undefined ? 'not found' : `score ${score.toFixed(2)}`);
</script>

<button class="small" title={picture.error ?? 'Open in its scene'} onclick={() => showPlace(sceneId, box, targetId)}>
  {#if picture.value}
    {const image = $derived(picture.value)}
    <svg viewBox="0 0 {image.width} {image.height}" preserveAspectRatio="none" aria-hidden="true">
      <image href={bitmapAddress(image)} width={image.width} height={image.height} />
      <rect x={(image.width - width) / 2} y={(image.height - height) / 2} {width} {height} />
    </svg>
  {:else}
    <svg aria-hidden="true"></svg>
  {/if}
  {caption}
</button>

<style>
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    width: 100%;
    height: auto;
    padding: 0 0 2px;
    overflow: hidden;
  }
  svg {
    width: 100%;
    height: auto;
    aspect-ratio: 1;
    background: var(--canvas);
  }
  rect {
    fill: none;
    stroke: #ffb347;
    vector-effect: non-scaling-stroke;
  }
</style>

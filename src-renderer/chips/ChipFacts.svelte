<!-- @component Where a chip came from and how it was formed. What its file and the analyst left unsaid is marked. -->
<script lang="ts">
  import type { ChipDetails } from '../../src-preload/contract/chips.ts';
  import GeometryFacts from '../components/GeometryFacts.svelte';

  let { chip }: { chip: ChipDetails } = $props();

  const { geometry, origins, image, box } = $derived(chip);
</script>

<section class="stack">
  <h3 class="eyebrow">Geometry</h3>
  <dl class="small">
    <GeometryFacts {geometry} {origins} />
    <dt>Pixels</dt>
    <dd>{image.width} × {image.height}, {chip.complex ? 'complex' : 'detected'}</dd>
  </dl>
</section>
<section class="stack">
  <h3 class="eyebrow">Source</h3>
  <p class="small source">
    {chip.source}
    {#if chip.sceneId !== null}<span class="muted">at {box.map(Math.round).join(', ')}</span>{/if}
  </p>
</section>

<style>
  .source {
    overflow-wrap: anywhere;
  }
</style>

<!-- @component Where a chip came from and how it was formed. What its file and the analyst left unsaid is marked. -->
<script lang="ts">
  import { ASSUMED_GEOMETRY } from '../../src-preload/shared/constants.ts';
  import type { ChipDetails } from '../../src-preload/contract/chips.ts';
  import { GEOMETRY_CHOICES } from '../core/geometry.ts';

  let { chip }: { chip: ChipDetails } = $props();

  const { geometry, image, box } = $derived(chip);
  const { spacingM, depressionDeg } = $derived(geometry);
  const brief = (value: number): number => Number(value.toPrecision(3));
</script>

{#snippet fact(title: string, given: string | undefined, assumed: string)}
  <dt>{title}</dt>
  <dd>
    {given ?? assumed}
    {#if given === undefined}<span class="badge">assumed</span>{/if}
  </dd>
{/snippet}

<section class="stack">
  <h3 class="eyebrow">Geometry</h3>
  <dl class="small">
    {@render fact('Spacing', spacingM && `${brief(spacingM.x)} × ${brief(spacingM.y)} m`, 'As each class')}
    {@render fact('Depression', depressionDeg ? `${brief(depressionDeg)}°` : undefined, 'As each class')}
    {#each GEOMETRY_CHOICES as { field, title, words } (field)}
      {@render fact(title, geometry[field] && words[geometry[field]], words[ASSUMED_GEOMETRY[field]])}
    {/each}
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

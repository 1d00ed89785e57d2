<!-- @component Where a version puts each class, and which classes overlap. -->
<script module lang="ts">
  import { api } from '../core/api.ts';
  import { Batches } from '../core/query.svelte.ts';
  import { perProject } from '../core/status.svelte.ts';

  /** A map takes seconds to make, and holds as long as its evaluation does. */
  const maps = perProject(
    () =>
      new Batches(async ([key]: string[]) => [await api.models.featureMap({ version: parseInt(key) })], {
        size: 1,
        kept: 8,
      }),
  );
</script>

<script lang="ts">
  import type { Review } from '../../src-preload/contract/models.ts';
  import FeaturePlot from './FeaturePlot.svelte';

  let { review }: { review: Review } = $props();

  const key = $derived(`${review.summary.version} ${review.evaluation.id}`);
  const map = $derived(maps().get(key));
  $effect(() => maps().want([key]));
  const newIds = $derived(review.live ? review.learned.map(({ id }) => id) : []);
</script>

<section class="panel stack" aria-label="Map of features">
  <h3>Map of features</h3>
  {#if map}
    <FeaturePlot {map} {newIds} evaluation={review.evaluation} />
  {:else if maps().query.error && !maps().query.loading}
    <p class="muted">The map could not be made. {maps().query.error}</p>
  {:else}
    <p class="muted">Placing the chips…</p>
  {/if}
</section>

<!-- @component Where a version puts each class, and which classes overlap. -->
<script module lang="ts">
  import type { FeatureMap } from '../../src-preload/contract/models.ts';
  import { api } from '../core/api.ts';
  import { perProject } from '../core/status.svelte.ts';

  /** A map takes seconds to make, and holds as long as its evaluation does. */
  const maps = perProject((): Record<number, Promise<FeatureMap>> => ({}));

  function mapOf(version: number, evaluationId: number): Promise<FeatureMap> {
    const kept = maps();
    return (kept[evaluationId] ??= api.models.featureMap({ version }).catch((error) => {
      delete kept[evaluationId];
      throw error;
    }));
  }
</script>

<script lang="ts">
  import type { Review } from '../../src-preload/contract/models.ts';
  import { messageOf } from '../core/toasts.svelte.ts';
  import FeaturePlot from './FeaturePlot.svelte';

  let { review }: { review: Review } = $props();

  const version = $derived(review.summary.version);
  const evaluationId = $derived(review.evaluation.id);
  const newIds = $derived(review.live ? review.learned.map(({ id }) => id) : []);
</script>

<section class="panel stack" aria-label="Map of features">
  <h3>Map of features</h3>
  {#await mapOf(version, evaluationId)}
    <p class="muted">Placing the chips…</p>
  {:then map}
    <FeaturePlot {map} {newIds} />
  {:catch error}
    <p class="muted">The map could not be made. {messageOf(error)}</p>
  {/await}
</section>

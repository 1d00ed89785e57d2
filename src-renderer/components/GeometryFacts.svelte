<!-- @component Rows of a `dl`: each field of a geometry, and where it came from. -->
<script lang="ts">
  import { geometryFacts, ORIGIN_MEANINGS } from '../../src-preload/shared/geometry-words.ts';
  import type { ResolvedGeometry } from '../../src-preload/shared/terms.ts';

  let resolved: ResolvedGeometry = $props();
</script>

{#each geometryFacts(resolved) as { field, title, text, origin } (field)}
  <dt>{title}</dt>
  <dd>{text} <span class="badge" title={ORIGIN_MEANINGS[origin]}>{origin}</span></dd>
{/each}

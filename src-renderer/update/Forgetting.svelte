<!-- @component What the update does to the classes that were there before it. -->
<script lang="ts">
  import { mean } from 'd3';
  import type { Evaluation } from '../../src-preload/contract/models.ts';
  import { recallChange } from '../../src-preload/shared/evaluation/wording.ts';
  import { signed } from '../../src-preload/shared/words.ts';
  import Figure from '../components/Figure.svelte';

  let { evaluation, live }: { evaluation: Evaluation; live: Evaluation } = $props();

  const changes = $derived(evaluation.classes.flatMap((entry, i) => recallChange(entry, live.classes[i]) ?? []));
  const worst = $derived(Math.min(...changes));
</script>

{#if changes.length > 0}
  <Figure
    title="Old classes"
    meaning="The mean change in their recall, in points. A fall is forgetting."
    value={signed(mean(changes) ?? 0, 1)}
  >
    <div>points of recall</div>
    <div>{worst < 0 ? `Worst: ${signed(worst, 1)}` : 'None forgotten'}</div>
  </Figure>
{/if}

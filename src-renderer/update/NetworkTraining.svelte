<!-- @component The loss and accuracy of a network, while it is trained or afterwards. -->
<script lang="ts">
  import type { TrainingCurves } from '../../src-preload/shared/terms.ts';
  import { count } from '../../src-preload/shared/words.ts';
  import TrainingCurve from './TrainingCurve.svelte';

  let { title, curves }: { title: string; curves: TrainingCurves } = $props();
</script>

<section class="panel stack" aria-label="Network training">
  <div class="row">
    <h3 class="grow">{title}</h3>
    <span class="muted small">Step {count(curves.points.at(-1)?.step ?? 0)} of {count(curves.steps)}</span>
  </div>
  <div class="row">
    <TrainingCurve {curves} measure="loss" />
    <TrainingCurve {curves} measure="accuracy" />
  </div>
</section>

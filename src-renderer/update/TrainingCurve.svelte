<!-- @component One measure of a network's training, over all the steps that it will take. -->
<script lang="ts">
  import { line, max, scaleLinear } from 'd3';
  import type { TrainingCurves } from '../../src-preload/shared/terms.ts';
  import { percent } from '../../src-preload/shared/words.ts';

  const HEIGHT = 180;
  const MARGIN = { top: 8, right: 18, bottom: 22, left: 40 };

  let { curves, measure }: { curves: TrainingCurves; measure: 'loss' | 'accuracy' } = $props();
  let width = $state(0);

  const isLoss = $derived(measure === 'loss');
  const title = $derived(isLoss ? 'Loss' : 'Accuracy on the training data');
  const last = $derived(curves.points[curves.points.length - 1]);
  const highest = $derived(isLoss ? (max(curves.points, ({ loss }) => loss) ?? 1) : 1);
  const x = $derived(scaleLinear([0, curves.steps], [MARGIN.left, width - MARGIN.right]));
  const y = $derived(scaleLinear([0, highest], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(4));
  const path = $derived(line()(curves.points.map((point) => [x(point.step), y(point[measure])])));
</script>

<figure bind:clientWidth={width}>
  <figcaption class="row small">
    <span class="grow muted">{title}</span>
    <strong>{isLoss ? last.loss.toFixed(2) : percent(last.accuracy)}</strong>
  </figcaption>
  <svg height={HEIGHT} role="img" aria-label="{title} at each step">
    {#each y.ticks(4) as tick (tick)}
      <line x1={x(0)} x2={x(curves.steps)} y1={y(tick)} y2={y(tick)} />
      <text x={x(0) - 6} y={y(tick)} dy="0.32em" text-anchor="end">{isLoss ? tick : percent(tick, 0)}</text>
    {/each}
    {#each x.ticks(5).filter(Number.isInteger) as tick (tick)}
      <text x={x(tick)} y={HEIGHT - 4} text-anchor="middle">{tick}</text>
    {/each}
    <path d={path} />
    <circle cx={x(last.step)} cy={y(last[measure])} r="3" />
  </svg>
</figure>

<style>
  figure {
    flex: 1;
    min-width: 0;
    margin: 0;
  }
  figcaption {
    padding-right: 18px;
  }
  svg {
    display: block;
    width: 100%;
  }
  line {
    stroke: var(--line);
  }
  text {
    fill: var(--text-muted);
    font-size: 11px;
  }
  path {
    fill: none;
    stroke: var(--accent);
    stroke-width: 2;
    stroke-linejoin: round;
  }
  circle {
    fill: var(--accent);
  }
</style>

<!-- @component Precision against recall as the threshold falls. A dot marks each detector's own threshold. -->
<script lang="ts">
  import { curveStepBefore, line, scaleLinear } from 'd3';
  import type { DetectorFigures } from '../../src-preload/contract/detector.ts';
  import { precisionOf, recallOf, rivalName } from '../../src-preload/shared/evaluation/detector-wording.ts';
  import { percent } from '../../src-preload/shared/words.ts';

  const HEIGHT = 220;
  const MARGIN = { top: 8, right: 16, bottom: 36, left: 54 };
  const TICKS = [0, 0.25, 0.5, 0.75, 1];

  let { figures, live }: { figures: DetectorFigures; live: DetectorFigures | null } = $props();
  let width = $state(0);

  const x = $derived(scaleLinear([0, 1], [MARGIN.left, Math.max(width - MARGIN.right, MARGIN.left)]));
  const y = scaleLinear([0, 1], [HEIGHT - MARGIN.bottom, MARGIN.top]);
  const drawn = $derived([
    ...(live ? [{ of: live, title: rivalName(live), colour: 'var(--text-muted)', dashes: '5 3' }] : []),
    { of: figures, title: 'This version', colour: 'var(--accent)', dashes: undefined },
  ]);

  function pathOf({ curve }: DetectorFigures): string | null {
    const points = [...curve.slice(0, 1).map((first) => ({ ...first, recall: 0 })), ...curve];
    return line().curve(curveStepBefore)(points.map(({ recall, precision }) => [x(recall), y(precision)]));
  }
</script>

<div bind:clientWidth={width}>
  <div class="row small" style:margin-left="{MARGIN.left}px">
    {#each drawn.toReversed() as { title, colour, dashes } (title)}
      <svg width="22" height="4" aria-hidden="true">
        <path d="M0 2h22" stroke={colour} stroke-width="2" stroke-dasharray={dashes} />
      </svg>
      {title}
    {/each}
  </div>
  <svg class="chart" height={HEIGHT} role="img" aria-label="Precision against recall">
    {#each TICKS as tick (tick)}
      <path d="M{x(0)} {y(tick)}H{x(1)}M{x(tick)} {y(0)}V{y(1)}" stroke="var(--line)" />
      <text x={x(0) - 6} y={y(tick)} dy="0.32em" text-anchor="end">{percent(tick, 0)}</text>
      <text x={x(tick)} y={y(0) + 15} text-anchor="middle">{percent(tick, 0)}</text>
    {/each}
    <text x={x(0.5)} y={HEIGHT - 4} text-anchor="middle">Recall</text>
    <text transform="translate(10 {y(0.5)}) rotate(-90)" text-anchor="middle">Precision</text>
    {#each drawn as { of, title, colour, dashes } (title)}
      <path d={pathOf(of)} fill="none" stroke={colour} stroke-width="2" stroke-dasharray={dashes} />
      <circle cx={x(recallOf(of))} cy={y(precisionOf(of))} r="4" fill={colour}><title>At its threshold</title></circle>
    {/each}
  </svg>
</div>

<style>
  .chart {
    display: block;
    width: 100%;
  }
  text {
    fill: var(--text-muted);
    font-size: 11px;
  }
</style>

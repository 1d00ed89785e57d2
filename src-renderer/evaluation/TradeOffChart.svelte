<!-- @component Both shares at each position of the slider that stands under it. -->
<script lang="ts">
  import { line, scaleLinear } from 'd3';
  import type { TradeOff } from '../../src-preload/contract/models.ts';

  const HEIGHT = 170;
  /** Half the slider's thumb, so that the mark stands over it. */
  const INSET_PX = 8;
  const CURVES = [
    { share: 'kept', title: 'Open-set accuracy', colour: 'var(--accent)', dashes: undefined },
    { share: 'rejected', title: 'Unknowns rejected', colour: 'var(--bad)', dashes: '5 3' },
  ] as const;

  let { steps, chosen, usual }: { steps: TradeOff['steps']; chosen: number; usual: number } = $props();
  let width = $state(0);

  const x = $derived(scaleLinear([0, steps.length - 1], [INSET_PX, width - INSET_PX]));
  const y = scaleLinear([0, 1], [HEIGHT - 6, 18]);
  const drawn = $derived(CURVES.filter(({ share }) => steps[0][share]));
</script>

<div class="row small">
  {#each drawn as { title, colour, dashes } (title)}
    <svg width="22" height="4" aria-hidden="true">
      <path d="M0 2h22" stroke={colour} stroke-width="2" stroke-dasharray={dashes} />
    </svg>
    {title}
  {/each}
</div>
<div bind:clientWidth={width}>
  <svg {width} height={HEIGHT} aria-hidden="true">
    {#each [0, 0.5, 1] as level (level)}
      <path d="M0 {y(level)}h{width}" stroke="var(--line)" />
      <text y={y(level) - 4}>{level * 100}%</text>
    {/each}
    <path d="M{x(usual)} 14V{HEIGHT}" stroke="var(--line-strong)" stroke-dasharray="2 3" />
    <text x={Math.min(Math.max(x(usual), 54), width - 20)} y="11" text-anchor="middle">default</text>
    <path d="M{x(chosen)} 14V{HEIGHT}" stroke="var(--text-muted)" />
    {#each drawn as { share, colour, dashes } (share)}
      {const points = $derived(steps.map((step, index): [number, number] => [x(index), y(step[share]?.value ?? 0)]))}
      <path d={line()(points)} fill="none" stroke={colour} stroke-width="2" stroke-dasharray={dashes} />
      <circle cx={points[chosen][0]} cy={points[chosen][1]} r="4" fill={colour} />
    {/each}
  </svg>
</div>

<style>
  svg {
    display: block;
  }
  text {
    fill: var(--text-muted);
    font-size: 11px;
  }
</style>

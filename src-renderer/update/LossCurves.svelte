<!-- @component The objective after each round, for every class that was learned. -->
<script lang="ts">
  import { extent, line, max, scaleLinear } from 'd3';
  import type { Review } from '../../src-preload/contract/models.ts';
  import ClassName from '../components/ClassName.svelte';
  import { classColour, classes } from '../core/classes.svelte.ts';

  const HEIGHT = 170;
  const MARGIN = { top: 8, right: 12, bottom: 22, left: 52 };

  let { learned }: Pick<Review, 'learned'> = $props();
  let width = $state(0);

  const curves = $derived(learned.filter(({ lossCurve }) => lossCurve.length > 1));
  const rounds = $derived(max(curves, ({ lossCurve }) => lossCurve.length) ?? 1);
  const [lowest = 0, highest = 1] = $derived(extent(curves.flatMap(({ lossCurve }) => lossCurve)));
  const x = $derived(scaleLinear([1, rounds], [MARGIN.left, width - MARGIN.right]));
  const y = $derived(scaleLinear([lowest, highest], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(4));
  const path = $derived(line<number>((_, round) => x(round + 1), y));
</script>

{#if curves.length > 0}
  <section class="panel stack">
    <h3>Loss after each round</h3>
    <div bind:clientWidth={width}>
      <svg height={HEIGHT} role="img" aria-label="Loss curves">
        {#each y.ticks(4) as tick (tick)}
          <line x1={MARGIN.left} x2={x(rounds)} y1={y(tick)} y2={y(tick)} />
          <text x={MARGIN.left - 8} y={y(tick)} dy="0.32em" text-anchor="end">{y.tickFormat(4)(tick)}</text>
        {/each}
        {#each x.ticks().filter(Number.isInteger) as tick (tick)}
          <text x={x(tick)} y={HEIGHT - 4} text-anchor="middle">{tick}</text>
        {/each}
        {#each curves as { id, name, lossCurve } (id)}
          <path d={path(lossCurve)} stroke={classColour(classes.byId.get(id))}><title>{name}</title></path>
        {/each}
      </svg>
    </div>
    <ul class="row small">
      {#each curves as { id, name, lossCurve } (id)}
        <li><ClassName {name} /> <span class="muted">{lossCurve.at(-1)?.toPrecision(3)}</span></li>
      {/each}
    </ul>
  </section>
{/if}

<style>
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
    stroke-width: 2;
    stroke-linejoin: round;
  }
  ul {
    flex-wrap: wrap;
    column-gap: 16px;
  }
</style>

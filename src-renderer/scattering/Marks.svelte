<!-- @component Points and lines scaled by amplitude, for an SVG whose units are the image's pixel edges. `--pen` sets the rings' width. -->
<script lang="ts">
  import { FAINT_OPACITY, MARK_COLOURS, markSize } from '../../src-preload/shared/scatterer-marks.ts';
  import type { Scatterer } from '../../src-preload/shared/terms.ts';

  let { centres, hovered = $bindable() }: { centres: Scatterer[]; hovered?: number } = $props();

  // The weakest are drawn last, so that the pointer can reach them inside stronger ones.
  const strongest = $derived(centres.at(0)?.amplitude ?? 1);
</script>

<g transform="translate(0.5 0.5)" role="presentation" onpointerleave={() => (hovered = undefined)}>
  {#each centres as { x, y, ends, amplitude, aboveClutter }, index (index)}
    {const size = $derived(markSize(amplitude, strongest))}
    <g
      class={['mark', { lit: hovered === index }]}
      opacity={(hovered === undefined ? aboveClutter : hovered === index) ? 1 : FAINT_OPACITY}
      role="presentation"
      onpointerenter={() => (hovered = index)}
    >
      {#if ends}
        <path d="M{ends.join(' ')}" stroke="transparent" stroke-width="1.1" />
        <path d="M{ends.join(' ')}" stroke="#000a" stroke-width={size / 2 + 0.2} />
        <path class="ink" d="M{ends.join(' ')}" stroke={MARK_COLOURS.line} stroke-width={size / 2} />
      {:else}
        <circle cx={x} cy={y} r={size} class="halo" stroke="#000a" />
        <circle class="ink" cx={x} cy={y} r={size} stroke={MARK_COLOURS.point} />
      {/if}
    </g>
  {/each}
</g>

<style>
  .mark {
    fill: transparent;
    stroke-linecap: round;
  }
  circle {
    stroke-width: var(--pen, 1.6px);
    vector-effect: non-scaling-stroke;
  }
  .halo {
    stroke-width: calc(2 * var(--pen, 1.6px));
  }
  .lit {
    --pen: 3px;
  }
  .lit .ink {
    stroke: #fff;
  }
</style>

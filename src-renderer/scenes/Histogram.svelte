<!-- @component How a scene's amplitudes are spread, with the remap's curve and its black and white points to drag. -->
<script lang="ts">
  import type { SceneView } from '../../src-preload/contract/scenes.ts';
  import { greyCurve } from '../../src-preload/shared/display.ts';
  import type { Stretch } from '../../src-preload/shared/terms.ts';

  const STEP_DB = 0.1;
  const MIN_SPAN_DB = 1;
  const CURVE_POINTS = 200;
  const ENDS = [
    ['black', 'Black point'],
    ['white', 'White point'],
  ] as const;

  interface Props {
    histogram: SceneView['histogram'];
    /** The remap before any adjustment. */
    fitted: Stretch;
    stretch: Stretch;
  }

  let { histogram, fitted, stretch = $bindable() }: Props = $props();

  const dbOf = (amplitude: number): number => 20 * Math.log10(amplitude);
  const amplitudeAt = (db: number): number => 10 ** (db / 20);

  const { lowDb, highDb, counts } = $derived(histogram);
  // The square root keeps the bright tail, where the targets are, in sight.
  const bars = $derived.by(() => {
    const tallest = Math.max(...counts);
    const steps = counts.map((count, bin) => `V${1 - Math.sqrt(count / tallest)}H${(bin + 1) / counts.length}`);
    return `M0,1${steps.join('')}V1Z`;
  });
  const curve = $derived.by(() => {
    const greyOf = greyCurve(stretch);
    return Array.from({ length: CURVE_POINTS + 1 }, (_, i) => {
      const grey = greyOf(amplitudeAt(lowDb + (i / CURVE_POINTS) * (highDb - lowDb)));
      return [i / CURVE_POINTS, 1 - Math.min(Math.max(grey / 255, 0), 1)];
    }).join(' ');
  });

  function set(end: 'black' | 'white', slider: HTMLInputElement): void {
    const db = slider.valueAsNumber;
    const allowed =
      end === 'black'
        ? Math.min(db, dbOf(stretch.white) - MIN_SPAN_DB)
        : Math.max(db, dbOf(stretch.black) + MIN_SPAN_DB);
    slider.valueAsNumber = allowed;
    stretch = { ...stretch, [end]: amplitudeAt(allowed) };
  }
</script>

<section class="stack">
  <div class="row">
    <h3 class="eyebrow grow">Histogram</h3>
    <button class="quiet accent" disabled={stretch === fitted} onclick={() => (stretch = fitted)}>Reset</button>
  </div>
  <div class="chart">
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="Histogram of amplitudes in decibels">
      <path d={bars} />
      <polyline points={curve} />
    </svg>
    {#each ENDS as [end, title] (end)}
      <input
        type="range"
        class={end}
        aria-label="{title} (dB)"
        min={lowDb}
        max={highDb}
        step={STEP_DB}
        value={Math.max(dbOf(stretch[end]), lowDb)}
        oninput={({ currentTarget }) => set(end, currentTarget)}
      />
    {/each}
  </div>
  <div class="row ends small">
    {#each ENDS as [end, title] (end)}
      <span>
        <span class="muted">{title}</span>
        {stretch[end] > 0 ? `${dbOf(stretch[end]).toFixed(1)} dB` : 'no return'}
      </span>
    {/each}
  </div>
</section>

<style>
  section {
    gap: 4px;
  }
  .chart {
    position: relative;
    height: 96px;
    padding: 0 5px 14px;
  }
  svg {
    width: 100%;
    height: 100%;
    overflow: visible;
    background: var(--canvas);
  }
  path {
    fill: var(--text-faint);
  }
  polyline {
    fill: none;
    stroke: var(--accent);
    stroke-width: 1.5;
    vector-effect: non-scaling-stroke;
  }
  /* The two sliders lie over each other, so only their thumbs take the pointer. */
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    margin: 0;
    height: 100%;
    appearance: none;
    background: none;
    pointer-events: none;
  }
  .black {
    --fill: #000;
  }
  .white {
    --fill: #fff;
  }
  input::-webkit-slider-thumb {
    width: 11px;
    height: 96px;
    appearance: none;
    background:
      linear-gradient(var(--fill) 0 0) center bottom 1px / 9px 12px no-repeat,
      linear-gradient(var(--text-muted) 0 0) bottom / 11px 14px no-repeat,
      linear-gradient(var(--text-muted) 0 0) top / 1px 100% no-repeat;
    cursor: ew-resize;
    pointer-events: auto;
  }
  input::-moz-range-thumb {
    width: 9px;
    height: 96px;
    border: 1px solid var(--text-muted);
    border-radius: 0;
    background: linear-gradient(var(--fill) 0 0) bottom / 100% 14px no-repeat;
    pointer-events: auto;
  }
  .ends {
    justify-content: space-between;
    font-variant-numeric: tabular-nums;
  }
</style>

<!-- @component A learned detector on held-out scenes, beside the one that is live. -->
<script lang="ts">
  import type { DetectorReview } from '../../src-preload/contract/detector.ts';
  import { DETECTOR_MEASURES, detectorNotes, rivalName } from '../../src-preload/shared/evaluation/detector-wording.ts';
  import Figure from '../components/Figure.svelte';
  import { api } from '../core/api.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import Mistakes from './Mistakes.svelte';
  import PrecisionChart from './PrecisionChart.svelte';

  let { version, detector }: { version: number; detector: DetectorReview } = $props();
  let measuring = $state(false);

  const { figures, live, stale } = $derived(detector);

  async function measure(): Promise<void> {
    measuring = true;
    await attempt(() => api.models.evaluate({ version }));
    measuring = false;
  }
</script>

<section class="panel stack" aria-label="Detector">
  <div class="row">
    <h3 class="grow">Detector</h3>
    {#if stale}<button disabled={measuring} onclick={measure}>{measuring ? 'Measuring…' : 'Measure it'}</button>{/if}
  </div>
  <div class="summary">
    <div class="stack">
      {#if figures}
        <div class="figures">
          {#each DETECTOR_MEASURES as { title, value, evidence, merit } (title)}
            <Figure {title} value={value(figures)}>
              <div>{evidence(figures)}</div>
              {#if live}
                <div class={{ good: merit(figures) > merit(live), bad: merit(figures) < merit(live) }}>
                  {rivalName(live)}: {value(live)} → {value(figures)}
                </div>
              {/if}
            </Figure>
          {/each}
        </div>
      {/if}
      <p class="muted small">{detectorNotes(detector).join(' ')}</p>
    </div>
    {#if figures}<PrecisionChart {figures} {live} />{/if}
  </div>
  {#if figures}
    <Mistakes title="Missed targets" mistakes={figures.missed} total={figures.targets - figures.found} />
    <Mistakes title="False alarms" mistakes={figures.alarms} total={figures.falseAlarms} />
  {/if}
</section>

<style>
  .summary {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(340px, 1fr));
    gap: 12px 24px;
    max-width: 1300px;
  }
  .figures {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px 16px;
  }
</style>

<!-- @component Lets the analyst trade knowns that are kept for unknowns that are rejected. -->
<script lang="ts">
  import type { Share, TradeOff, VersionSummary } from '../../src-preload/contract/models.ts';
  import { fraction, interval, STAND_INS } from '../../src-preload/shared/evaluation/wording.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import Figure from '../components/Figure.svelte';
  import { api } from '../core/api.ts';
  import { goTo, place } from '../core/navigation.svelte.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import TradeOffChart from './TradeOffChart.svelte';

  let { summary }: { summary: VersionSummary } = $props();

  let tradeOff = $state.raw<TradeOff>();
  let chosen = $state(0);
  let busy = $state(false);

  const placeOf = (wanted: number): number => tradeOff?.steps.findIndex(({ threshold }) => threshold === wanted) ?? 0;
  const shown = (share: Share | null): string => (share ? percent(share.value) : 'Not measured');

  async function explore(): Promise<void> {
    busy = true;
    tradeOff = await attempt(() => api.models.tradeOff({ version: summary.version }));
    chosen = placeOf(summary.threshold);
    busy = false;
  }

  async function use(threshold: number): Promise<void> {
    busy = true;
    const candidate = await attempt(() => api.models.setThreshold({ version: summary.version, threshold }));
    busy = false;
    if (!candidate) return;
    place().candidate = candidate.version;
    toast(`Candidate v${candidate.version} has the new threshold.`);
    goTo('update');
  }
</script>

{#snippet figure(title: string, share: Share | null)}
  <Figure {title} value={shown(share)}>{share ? `${fraction(share)} · ${interval(share)}` : ''}</Figure>
{/snippet}

<section class="panel stack" aria-label="Threshold">
  <div class="row">
    <h3>When to answer “unknown”</h3>
    <span class="muted small grow">
      {summary.threshold === 0
        ? 'At the default, which comes from training data alone.'
        : `Set by hand, ${summary.threshold > 0 ? 'stricter' : 'more lenient'} than the default.`}
    </span>
    {#if !tradeOff}<button disabled={busy} onclick={explore}>{busy ? 'Measuring…' : 'Show the trade'}</button>{/if}
  </div>
  {#if tradeOff}
    {const { threshold, kept, rejected } = $derived(tradeOff.steps[chosen])}
    <div class="trade">
      <div>
        <TradeOffChart steps={tradeOff.steps} {chosen} usual={placeOf(0)} />
        <input
          type="range"
          min="0"
          max={tradeOff.steps.length - 1}
          aria-label="Strictness"
          aria-valuetext="{shown(kept)} of knowns named rightly, {shown(rejected)} of unknowns rejected"
          bind:value={chosen}
          {@attach (slider) => slider.focus()}
        />
        <div class="row muted small"><span class="grow">Lenient</span>Strict</div>
      </div>
      <div class="stack">
        {@render figure('Knowns named rightly', kept)}
        {@render figure('Unknowns rejected', rejected)}
        <div class="row">
          <button disabled={threshold === 0} onclick={() => (chosen = placeOf(0))}>Default</button>
          <button disabled={busy || threshold === summary.threshold} onclick={() => use(threshold)}>
            Use this threshold
          </button>
        </div>
      </div>
    </div>
    <p class="muted small">
      {tradeOff.standIns > 0 ? STAND_INS : ''}
      A new threshold makes a new candidate. Its figures will flatter it a little, since you chose it on these chips.
    </p>
  {/if}
</section>

<style>
  .trade {
    display: grid;
    grid-template-columns: minmax(0, 760px) max-content;
    gap: 28px;
  }
  input {
    width: 100%;
    margin: 0;
  }
</style>

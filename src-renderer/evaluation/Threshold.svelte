<!-- @component Lets the analyst trade knowns that are kept for unknowns that are rejected. -->
<script lang="ts">
  import type { Share, VersionSummary } from '../../src-preload/contract/models.ts';
  import { evidence, interval, STAND_INS, VALIDATION } from '../../src-preload/shared/evaluation/wording.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import Figure from '../components/Figure.svelte';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import { reviewCandidate } from './navigation.ts';
  import TradeOffChart from './TradeOffChart.svelte';

  let { summary }: { summary: VersionSummary } = $props();

  const version = $derived(summary.version);
  const inUse = $derived(summary.threshold);
  let isOpen = $state(false);
  let busy = $state(false);

  const curve = query(() => (isOpen ? api.models.tradeOff({ version }) : undefined), { follows: 'nothing' });
  const tradeOff = $derived(curve.value);
  const placeOf = (wanted: number): number => tradeOff?.steps.findIndex(({ threshold }) => threshold === wanted) ?? 0;
  let chosen = $derived(placeOf(inUse));
  const shown = (share: Share | null): string => (share ? percent(share.value) : 'Not measured');

  async function use(threshold: number): Promise<void> {
    const replaced = summary.state === 'candidate' ? `, and replaces v${version}` : '';
    busy = true;
    const candidate = await attempt(() => api.models.setThreshold({ version, threshold }));
    busy = false;
    if (!candidate) return;
    reviewCandidate(candidate.version);
    toast(`Candidate v${candidate.version} has the new threshold${replaced}.`);
  }
</script>

{#snippet figure(title: string, share: Share | null)}
  <Figure {title} value={shown(share)}>{share ? `${evidence(share)} · ${interval(share)}` : ''}</Figure>
{/snippet}

<section class="panel stack" aria-label="Threshold">
  <div class="row">
    <h3>When to answer “unknown”</h3>
    <span class="muted small grow">
      {summary.threshold === 0
        ? 'At the default, which comes from training data alone.'
        : `Set by hand, ${summary.threshold > 0 ? 'stricter' : 'more lenient'} than the default.`}
    </span>
    {#if !tradeOff}<button onclick={() => (isOpen = true)}>Threshold curve</button>{/if}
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
          aria-valuetext="Open-set accuracy {shown(kept)}, {shown(rejected)} of unknowns rejected"
          bind:value={chosen}
          {@attach (slider) => slider.focus()}
        />
        <div class="row muted small"><span class="grow">Lenient</span>Strict</div>
      </div>
      <div class="stack">
        {@render figure('Open-set accuracy', kept)}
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
      A new threshold makes a new candidate. {VALIDATION}
      {tradeOff.standIns > 0 ? STAND_INS : ''}
    </p>
  {:else if curve.error}
    <p class="bad">{curve.error}</p>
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

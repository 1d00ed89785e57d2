<!-- @component A candidate beside the live model, with what speaks against it at the top. -->
<script lang="ts">
  import type { Review } from '../../src-preload/contract/models.ts';
  import Figure from '../components/Figure.svelte';
  import Notice from '../components/Notice.svelte';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { noConcerns, provisionalText } from '../../src-preload/shared/evaluation/wording.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { fileName } from '../core/format.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import ClassTable from '../evaluation/ClassTable.svelte';
  import DetectorReview from '../evaluation/DetectorReview.svelte';
  import Headlines from '../evaluation/Headlines.svelte';
  import Matrices from '../evaluation/Matrices.svelte';
  import ReportDialog from '../evaluation/ReportDialog.svelte';
  import StaleNotice from '../evaluation/StaleNotice.svelte';
  import Threshold from '../evaluation/Threshold.svelte';
  import Candidates from './Candidates.svelte';
  import ChangedChips from './ChangedChips.svelte';
  import Concerns from './Concerns.svelte';
  import { approve, isStale, reject } from './decisions.ts';
  import FeatureMap from './FeatureMap.svelte';
  import LossCurve from './LossCurve.svelte';
  import NetworkTraining from './NetworkTraining.svelte';
  import type { Version } from '../models/versions.ts';

  let { review, candidates, isCurrent }: { review: Review; candidates: Version[]; isCurrent: boolean } = $props();

  const { summary, evaluation, live, concerns, outdated, broken, mended } = $derived(review);
  const stale = $derived(isStale(review));
  const curves = $derived(review.learned.filter(({ lossCurve }) => lossCurve.length > 1));
  const title = $derived(`Candidate v${summary.version}`);

  useShortcuts('Reviewing', [
    { keys: 'a', title: 'Approve', when: () => isCurrent && !stale, run: () => approve(review) },
    { keys: 'r', title: 'Reject', when: () => isCurrent, run: () => reject(review) },
  ]);
</script>

<div class="toolbar">
  <h2>{title}</h2>
  <span class="muted grow truncate">
    {summary.method} · {counted(summary.classes.length, 'class', 'classes')} ·
    {summary.importedFrom
      ? `from ${fileName(summary.importedFrom)}`
      : `learned in ${summary.learnSeconds.toFixed(1)} s`}
  </span>
  <button onclick={() => openDialog(ReportDialog, { version: summary.version })}>Report…</button>
  <button disabled={!isCurrent} onclick={() => reject(review)}>Reject…</button>
  <button
    class="primary"
    disabled={stale || !isCurrent}
    title={stale ? 'Re-evaluate first' : undefined}
    onclick={() => approve(review)}
  >
    Approve… <kbd aria-hidden="true">A</kbd>
  </button>
</div>
<div class="sheet">
  {#if stale}<StaleNotice version={summary.version} />{/if}
  {#if outdated}<Notice tone="warn">
      <strong>This candidate is out of date.</strong>
      {outdated} Train again to catch up.
    </Notice>{/if}
  {#if concerns.length > 0}
    <Concerns {concerns} />
  {:else if !stale && !outdated}
    <Notice tone="good">{noConcerns(live)}</Notice>
  {/if}
  {#if summary.importedFrom}<Notice tone="accent">{review.origin}.</Notice>{/if}
  {#if summary.provisional.length > 0}<Notice tone="accent">{provisionalText(summary.provisional)}</Notice>{/if}
  {#if candidates.length > 1}<Candidates {candidates} shown={summary.version} />{/if}
  {#if review.detector?.isNew}<DetectorReview version={summary.version} detector={review.detector} />{/if}
  <Headlines {evaluation} {review}>
    {#if live}
      <Figure title="Right to wrong" value={count(broken.length)}>
        <div>Test chips, against live</div>
        <div>{count(mended.length)} from wrong to right</div>
      </Figure>
    {/if}
  </Headlines>
  <Matrices {title} {evaluation} {live} />
  {#if review.extractor}<FeatureMap {review} />{/if}
  <ClassTable {evaluation} {live} />
  {#if !stale}{#key evaluation.id}<Threshold {summary} />{/key}{/if}
  <ChangedChips title="Went from right to wrong" ids={broken} {evaluation} />
  <ChangedChips title="Went from wrong to right" ids={mended} {evaluation} />
  {#if review.extractor?.isNew}<NetworkTraining
      title="How the network was trained"
      curves={review.extractor.curves}
    />{/if}
  {#if review.detector?.isNew}<NetworkTraining
      title="How the detector was trained"
      curves={review.detector.curves}
    />{/if}
  {#if curves.length > 0}
    <section class="panel stack">
      <h3>Loss after each round</h3>
      <div class="curves">
        {#each curves as { id, name, lossCurve } (id)}<LossCurve {name} losses={lossCurve} />{/each}
      </div>
    </section>
  {/if}
</div>

<style>
  .curves {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(190px, 1fr));
    gap: 14px 20px;
  }
</style>

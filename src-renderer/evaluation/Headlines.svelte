<!-- @component An evaluation's totals and the chips that they leave out. In a review, each has its change from the live model. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Evaluation, Review } from '../../src-preload/contract/models.ts';
  import {
    comparisonOf,
    evidence,
    interval,
    leaksMostly,
    leftOutNotes,
    rejectionCaution,
    STAND_INS,
    TOTALS,
  } from '../../src-preload/shared/evaluation/wording.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import Figure from '../components/Figure.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { change } from '../labelling/commands.ts';

  let { evaluation, review, children }: { evaluation: Evaluation; review?: Review; children?: Snippet } = $props();

  const notes = $derived(leftOutNotes(evaluation));
  const caution = $derived(rejectionCaution(evaluation));
  const { leaking, unshared } = $derived(evaluation.leftOut);
  const hasOtherClasses = $derived(
    review?.live?.classes.some(({ inModel }, index) => inModel !== evaluation.classes[index].inModel),
  );

  const splitAnew = (): Promise<unknown> =>
    attempt(async () => {
      const learned = evaluation.classes.filter(({ inModel }) => inModel);
      const ids = await Promise.all(learned.map(({ id }) => api.chips.list({ classId: id })));
      return change(ids.flat(), { kind: 'role', role: null });
    });
</script>

<section class="panel stack" aria-label="Totals">
  <div class="headlines">
    {#each TOTALS as total (total.field)}
      {const share = $derived(evaluation[total.field])}
      {const pair = $derived(review && comparisonOf(total, review))}
      <Figure title={total.title} value={share ? percent(share.value) : 'Not measured'}>
        <div class="meaning">{total.meaning}</div>
        {#if share}<div title="With its 95% interval">{evidence(share)} · {interval(share)}</div>{/if}
        {#if pair}
          {const gain = $derived(total.good * (pair.after.value - pair.before.value))}
          <div class={{ good: gain > 0, bad: gain < 0 }} title="The live model and this one, on the same chips">
            {hasOtherClasses && total.field !== 'unknownsAccepted' ? 'Old classes' : 'From live'}:
            {percent(pair.before.value)} → {percent(pair.after.value)}
          </div>
        {/if}
      </Figure>
    {/each}
    {@render children?.()}
  </div>
  {#if caution}<Notice tone="warn">{caution}</Notice>{/if}
  {#if leaking + unshared > 0}
    <Notice tone="warn">
      <strong>These figures are for independent chips alone.</strong>
      {notes.join(' ')}
      {#snippet action()}
        {#if leaksMostly(evaluation) && !evaluation.stale}<button onclick={splitAnew}>Let the app choose</button>{/if}
      {/snippet}
    </Notice>
  {:else if notes.length > 0}
    <p class="muted small">{notes.join(' ')}</p>
  {/if}
  {#if evaluation.standIns > 0}<p class="muted small">{STAND_INS}</p>{/if}
</section>

<style>
  .headlines {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(160px, 1fr));
    max-width: 1300px;
    gap: 12px 10px;
  }
  .meaning {
    color: var(--text);
  }
</style>

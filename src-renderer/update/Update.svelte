<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import { api } from '../core/api.ts';
  import { place } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import NetworkTraining from './NetworkTraining.svelte';
  import NoCandidate from './NoCandidate.svelte';
  import Review from './Review.svelte';
  import { trainer } from './trainer.svelte.ts';
  import Training from './Training.svelte';

  const planned = query(() => api.updates.plan(trainer().request));

  const listed = query(async () => {
    const wanted = place().candidate;
    const candidates = await api.models.list({ state: 'candidate' });
    const shown = candidates.find(({ version }) => version === wanted) ?? candidates.at(-1);
    return { wanted, candidates, review: shown && (await api.models.review({ version: shown.version })) };
  });
  const candidates = $derived(listed.value?.candidates ?? []);
  const review = $derived(listed.value?.review);
  // While another candidate is on its way, the last must not stand there with Approve ready.
  const isCurrent = $derived([listed.value?.wanted, review?.summary.version].includes(place().candidate));
  const training = $derived(status.jobs.find(({ curves }) => curves));
</script>

<div class="workspace">
  <Training {planned} />
  <div class="content">
    {#if training?.curves}
      <div class="toolbar"><h2>{training.stage}</h2></div>
      <div class="sheet">
        <NetworkTraining title="Progress" curves={training.curves} />
        <p class="muted">You can go on working. If you cancel, the same update later goes on from here.</p>
      </div>
    {:else if listed.error}
      <EmptyState title="The candidate could not be shown" text={listed.error} />
    {:else if review}
      <Review {review} {candidates} {isCurrent} />
    {:else if listed.value && planned.value}
      <NoCandidate plan={planned.value} />
    {/if}
  </div>
</div>

<style>
  .workspace {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(270px, 18vw, 360px) minmax(0, 1fr);
    height: 100%;
  }
  .content {
    display: flex;
    flex-direction: column;
  }
</style>

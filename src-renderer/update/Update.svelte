<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { api } from '../core/api.ts';
  import { counted } from '../core/format.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import Review from './Review.svelte';
  import Training from './Training.svelte';

  let chosen = $state<number>();

  const listed = query(async () => {
    const wanted = chosen;
    const candidates = (await api.models.list()).filter(({ state }) => state === 'candidate');
    const shown = candidates.find(({ version }) => version === wanted) ?? candidates.at(-1);
    return { candidates, review: shown && (await api.models.review({ version: shown.version })) };
  });
  const candidates = $derived(listed.value?.candidates ?? []);
  const review = $derived(listed.value?.review);
  const live = $derived(status.project?.live);
</script>

<div class="workspace">
  <Training ontrained={(version) => (chosen = version)} />
  <div class="content">
    {#if listed.error}
      <EmptyState title="The candidate could not be shown" text={listed.error} />
    {:else if review}
      <Review {review}>
        {#if candidates.length > 1}
          <Segmented
            label="Candidates"
            options={candidates.map(({ version, method }) => [version, `v${version} ${method}`])}
            bind:value={() => review.summary.version, (version) => (chosen = version)}
          />
        {/if}
      </Review>
    {:else if listed.value && live}
      <EmptyState
        title="v{live.version} is live, with {counted(live.classCount, 'class', 'classes')}"
        text="Label new chips, then train. The candidate appears here beside the live model, and nothing changes until you approve it."
      >
        <button onclick={() => goTo('chips')}>Label chips</button>
        <button onclick={() => goTo('models')}>See the live model</button>
      </EmptyState>
    {:else if listed.value}
      <EmptyState
        title="No model yet"
        text="Train a first candidate from your labelled chips. You see how it does on the test chips here, before it goes live."
      >
        <button onclick={() => goTo('chips')}>Go to Chips</button>
      </EmptyState>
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

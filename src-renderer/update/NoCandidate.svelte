<script lang="ts">
  import type { UpdatePlan } from '../../src-preload/contract/models.ts';
  import EmptyState from '../components/EmptyState.svelte';
  import { counted } from '../../src-preload/shared/words.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { trainer } from './trainer.svelte.ts';

  let { plan }: { plan: UpdatePlan } = $props();

  const live = $derived(status.project?.live);
  const changedCount = $derived(plan.classes.filter(({ change }) => change !== 'unchanged').length);
  const changes = $derived(counted(changedCount, 'class', 'classes'));
</script>

{#if trainer().running}
  <EmptyState
    title="Training…"
    text="The candidate appears here when it has been measured. You can keep working meanwhile."
  />
{:else if plan.obstacle === null}
  <EmptyState
    title={plan.detector
      ? 'A detector to teach'
      : changedCount === 0
        ? 'What is not a target has changed'
        : `${changes} to ${live ? 'update' : 'learn'}`}
    text="Training makes a candidate and measures it on what it was not taught. Nothing goes live until you approve it."
  >
    <button class="primary" onclick={() => trainer().train()}>Train a candidate</button>
  </EmptyState>
{:else}
  <EmptyState title={live ? `v${live.version} is live` : 'No model yet'} text={plan.obstacle}>
    <button onclick={() => goTo('chips')}>Go to Chips</button>
    {#if live}<button onclick={() => goTo('models')}>See the live model</button>{/if}
  </EmptyState>
{/if}

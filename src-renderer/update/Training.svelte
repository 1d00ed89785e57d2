<!-- @component What an update would do, how it learns, and the button that runs it. -->
<script lang="ts">
  import type { UpdatePlan } from '../../src-preload/contract/models.ts';
  import JobProgress from '../components/JobProgress.svelte';
  import Notice from '../components/Notice.svelte';
  import type { Query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import DetectorFields from './DetectorFields.svelte';
  import MethodFields from './MethodFields.svelte';
  import PlannedChanges from './PlannedChanges.svelte';
  import { trainer } from './trainer.svelte.ts';

  let { planned }: { planned: Query<UpdatePlan> } = $props();

  const form = trainer();
  const plan = $derived(planned.value);
  const ready = $derived(plan?.obstacle === null && !form.running);
  const live = $derived(status.project?.live);

  useShortcuts('Reviewing', [{ keys: 't', title: 'Train', when: () => ready, run: () => form.train() }]);
</script>

<aside aria-label="Training">
  <div class="toolbar"><h2>{live ? `Changes since v${live.version}` : 'First model'}</h2></div>
  <div class="body stack">
    {#if plan}
      <PlannedChanges classes={plan.classes} notTargets={plan.notTargets} />
      {#each plan.warnings as warning (warning)}<Notice tone="warn">{warning}</Notice>{/each}
    {/if}
    <fieldset disabled={form.running}><DetectorFields {plan} bind:request={form.request} /></fieldset>
    <fieldset disabled={form.running}><MethodFields {plan} bind:request={form.request} /></fieldset>
  </div>
  <div class="foot stack">
    {#if planned.error}<Notice tone="bad">{planned.error}</Notice>{/if}

    {#if form.running}<JobProgress stacked />{/if}
    {#if plan?.replacement}<p class="muted small">{plan.replacement}</p>{/if}
    <button disabled={!ready} title={plan?.obstacle} onclick={() => form.train()}>
      {form.running ? 'Training…' : 'Train'} <kbd aria-hidden="true">T</kbd>
    </button>
  </div>
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  .body {
    flex: 1;
    padding: 8px 12px;
    overflow: auto;
  }
  fieldset {
    margin-top: 8px;
  }
  .foot {
    padding: 12px;
    border-top: 1px solid var(--line);
  }
  button {
    height: 32px;
  }
</style>

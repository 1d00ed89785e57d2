<!-- @component What an update would do, how it learns, and the button that runs it. -->
<script lang="ts">
  import JobProgress from '../components/JobProgress.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { draft } from './draft.svelte.ts';
  import MethodFields from './MethodFields.svelte';
  import PlannedChanges from './PlannedChanges.svelte';

  let { ontrained }: { ontrained: (version: number) => void } = $props();

  const form = draft();
  const planned = query(() => api.updates.plan(form.request));
  const plan = $derived(planned.value);
  const ready = $derived(plan?.obstacle === null && !form.running);
  const { live, candidateCount } = $derived(status.project ?? { live: null, candidateCount: 0 });

  async function train(): Promise<void> {
    form.running = true;
    const candidate = await attempt(() => api.updates.run(form.request));
    form.running = false;
    if (candidate) ontrained(candidate.version);
  }

  useShortcuts('Reviewing', [{ keys: 't', title: 'Train', when: () => ready, run: train }]);
</script>

<aside aria-label="Training">
  <div class="toolbar"><h2>{live ? `Changes since v${live.version}` : 'First model'}</h2></div>
  <div class="body stack">
    {#if plan}
      <PlannedChanges classes={plan.classes} />
      {#each plan.warnings as warning (warning)}<Notice tone="warn">{warning}</Notice>{/each}
    {/if}
    <fieldset disabled={form.running}><MethodFields {plan} bind:request={form.request} /></fieldset>
  </div>
  <div class="foot stack">
    {#if planned.error}<Notice tone="bad">{planned.error}</Notice>{/if}
    {#if plan?.obstacle}<p class="muted">{plan.obstacle}</p>{/if}
    {#if form.running}<JobProgress stacked />{/if}
    <button class={{ primary: candidateCount === 0 }} disabled={!ready} onclick={train}>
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

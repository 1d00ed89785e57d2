<!-- @component Marks the project as simulated, and leads through the loop. Its steps are ticked off by the project's state. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import X from '@lucide/svelte/icons/x';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { showScene } from '../scenes/session.svelte.ts';
  import { guide } from './state.svelte.ts';
  import { endingOf, stepsOf } from './steps.ts';

  const progress = query(() => api.demo.progress());
  const steps = $derived(progress.value ? stepsOf(progress.value) : []);
  const current = $derived(steps.find(({ done }) => !done));
  let adding = $state(false);

  async function goOn(): Promise<void> {
    adding = true;
    const id = await attempt(() => api.demo.addFarmland());
    if (id !== undefined) showScene(id);
    adding = false;
  }
</script>

{#if guide().shown && progress.value}
  {const { text, place } = $derived(current ?? endingOf(progress.value))}
  <section class="row" aria-label="Guide">
    <ol class="row">
      {#each steps as step, index (index)}
        <li class={['row', { done: step.done }]} aria-current={step === current && 'step'}>
          <span class="number">
            {#if step.done}<Check size={12} strokeWidth={3} aria-label="Done:" />{:else}{index + 1}{/if}
          </span>
          {step.title}
        </li>
      {/each}
    </ol>
    <p class="grow" role="status">{text}</p>
    {#if !place.isShown}<button class={{ primary: current }} onclick={place.show}>{place.title}</button>{/if}
    {#if !current && progress.value.farmSceneId === null}
      <button class="primary" disabled={adding} onclick={goOn}>Next: teach the detector</button>
    {/if}
    <button class="icon" aria-label="Hide the guide" onclick={() => (guide().shown = false)}><X size={15} /></button>
  </section>
{/if}

<style>
  section {
    flex: none;
    gap: 12px;
    min-height: 48px;
    padding: 5px 8px 5px 14px;
    border-bottom: 1px solid var(--line);
    background: var(--accent-soft);
  }
  ol {
    flex: none;
    gap: 12px;
    padding-right: 14px;
    border-right: 1px solid var(--line-strong);
  }
  li {
    gap: 6px;
    color: var(--text-muted);
  }
  .number {
    display: grid;
    place-items: center;
    width: 19px;
    height: 19px;
    border: 1px solid;
    border-radius: 50%;
    font-size: 11px;
  }
  .done .number {
    color: var(--good);
  }
  [aria-current='step'] {
    color: var(--text);
    font-weight: 600;
  }
  [aria-current='step'] .number {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
  }
</style>

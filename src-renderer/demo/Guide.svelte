<!-- @component Marks the project as simulated, and leads through the loop. Its steps are ticked off by the project's state. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import X from '@lucide/svelte/icons/x';
  import type { DemoProgress } from '../../src-preload/contract/scatterers.ts';
  import { api } from '../core/api.ts';
  import { counted } from '../core/format.ts';
  import { currentWorkspace, goTo } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { session, showScene } from '../scenes/session.svelte.ts';
  import { workspaces, type WorkspaceId } from '../workspaces.ts';
  import { guide } from './state.svelte.ts';

  /** With a fifth set aside for the test, this leaves enough to cover most aspects. */
  const ENOUGH_LABELS = 25;

  interface Step {
    title: string;
    done: boolean;
    text: string;
    workspace: WorkspaceId;
    /** Sets the workspace up for this step. */
    shortcut?: { title: string; run: () => void };
  }

  function listUnknowns(sceneId: number | null): void {
    Object.assign(session().filter, { kind: 'unknown', state: 'open' });
    session().panel = 'targets';
    if (sceneId !== null) showScene(sceneId);
  }

  function stepsOf({ sceneId, newType, unknown, labelled, trained, approved }: DemoProgress): Step[] {
    const isTrained = trained + approved > 0;
    const isListing = currentWorkspace() === 'scenes' && session().filter.kind === 'unknown';
    const howToLabel = isListing
      ? `Press J to look through them. Then, under "All listed", choose "Label as…" and call them ${newType}.`
      : 'They are one new type of vehicle. List them, and give them a name.';
    return [
      {
        title: 'Detect',
        done: unknown + labelled > 0 || isTrained,
        text: 'The live model knows four types of vehicle. Press Detect to find and name what is in this scene.',
        workspace: 'scenes',
      },
      {
        title: labelled > 0 && labelled < ENOUGH_LABELS ? `Label ${labelled}/${ENOUGH_LABELS}` : 'Label',
        done: labelled >= ENOUGH_LABELS || isTrained,
        text: `The model calls ${counted(unknown, 'target')} unknown. ${howToLabel}`,
        workspace: 'scenes',
        shortcut: isListing ? undefined : { title: 'List the unknowns', run: () => listUnknowns(sceneId) },
      },
      {
        title: 'Train',
        done: isTrained,
        text: 'Press Train. Only the new class is learned, and the four old ones stay exactly as they are.',
        workspace: 'update',
      },
      {
        title: 'Approve',
        done: approved > 0,
        text: 'Compare the candidate with the live model; any cell of a matrix opens its chips. Then approve it.',
        workspace: 'update',
      },
    ];
  }

  const progress = query(() => api.demo.progress());
  const steps = $derived(progress.value ? stepsOf(progress.value) : []);
  const current = $derived(steps.find(({ done }) => !done));

  function backToScene(): void {
    Object.assign(session().filter, { kind: 'any', state: 'all' });
    goTo('scenes');
  }
</script>

{#if guide().shown && steps.length > 0}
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
    <p class="grow" role="status">
      {current?.text ??
        'That is the whole loop: the new type is live. In the scene, zoom in and press S to see its scattering centres.'}
    </p>
    {#if current?.shortcut}
      <button class="primary" onclick={current.shortcut.run}>{current.shortcut.title}</button>
    {:else if current && current.workspace !== currentWorkspace()}
      <button class="primary" onclick={() => goTo(current.workspace)}>
        Go to {workspaces[current.workspace].title}
      </button>
    {:else if !current && currentWorkspace() !== 'scenes'}
      <button onclick={backToScene}>Back to the scene</button>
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
    gap: 14px;
    padding-right: 16px;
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

<!-- @component Where the open project stands, each part a way into its workspace. -->
<script lang="ts">
  import type { OpenProject } from '../../src-preload/contract/app.ts';
  import { showChips, showDiscovery } from '../core/browsing.svelte.ts';
  import { api } from '../core/api.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';

  let { project }: { project: OpenProject } = $props();

  const counts = query(() => api.chips.counts());
  const { live, candidateCount } = $derived(project);
</script>

{#snippet step(value: string, text: string, onclick: () => void)}
  <button {onclick}><strong>{value}</strong> <span class="muted">{text}</span></button>
{/snippet}

{#if counts.value && (counts.value.all > 0 || live)}
  <div class="steps">
    {@render step(count(counts.value.all), 'chips to browse', () => showChips({}))}
    {@render step(count(counts.value.unlabelled), 'left to label', () => showChips({ view: 'unlabelled' }))}
    {#if counts.value.unlabelled > 0}
      {@render step('Discover', 'new classes among them', showDiscovery)}
    {/if}
    {#if candidateCount > 0}
      {@render step(counted(candidateCount, 'candidate'), 'to review', () => goTo('update'))}
    {:else}
      {@render step(live ? 'Update' : 'Train', live ? 'with new labels' : 'a first model', () => goTo('update'))}
    {/if}
    {#if live}
      {@render step(`v${live.version}`, `live, with ${counted(live.classCount, 'class', 'classes')}`, () =>
        goTo('models'),
      )}
    {/if}
  </div>
{/if}

<style>
  .steps {
    display: flex;
    grid-column: 1 / -1;
    gap: 16px;
  }
  button {
    flex: 1;
    flex-direction: column;
    align-items: start;
    gap: 0;
    height: 70px;
    padding: 0 16px;
    border-color: var(--line);
    border-radius: 8px;
    background: var(--panel);
    font-weight: 400;
  }
  strong {
    font-size: 19px;
  }
</style>

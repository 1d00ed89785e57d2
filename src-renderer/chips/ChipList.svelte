<!-- @component The chips that the filter lets through. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { ChipFilter } from '../../src-preload/contract/chips.ts';
  import Advice from '../components/Advice.svelte';
  import EmptyState from '../components/EmptyState.svelte';
  import { api } from '../core/api.ts';
  import { holdInput } from '../core/input.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { importFolders } from '../importing/actions.ts';
  import Browser from './Browser.svelte';
  import { browsing, showChips, showDiscovery } from '../core/browsing.svelte.ts';
  import TestOnlyNotice from './TestOnlyNotice.svelte';
  import { liveSummaries, thumbnails } from './tiles.ts';
  import Toolbar from './Toolbar.svelte';

  const listed = query<{ filter: ChipFilter; ids: number[] }>(async (last) => {
    const { filter } = browsing();
    const ids = await api.chips.list(filter);
    // Another list takes the screen whole, with no frame of empty tiles, which would also cost a second drawing.
    if (filter !== last?.filter) await Promise.all([thumbnails().prepare(ids), liveSummaries().prepare(ids)]);
    return { filter, ids };
  });
  // The last list stays on the screen meanwhile, and keys that are meant for the next must not label its chips.
  $effect.pre(() => {
    void browsing().filter;
    untrack(() => void holdInput(listed.refresh));
  });
  const filter = $derived(listed.value?.filter);
  const { conditions } = $derived(browsing());
  const isDone = $derived(conditions.length === 1 && (filter?.view === 'unlabelled' || filter?.view === 'triage'));
</script>

{#snippet empty()}
  {#if conditions.length === 0}
    <EmptyState
      title="No chips yet"
      text="Import a folder with one subfolder for each class, or unlabelled chips to label here."
    >
      <button class="primary" onclick={importFolders}>Import folders…</button>
    </EmptyState>
  {:else if isDone}
    <EmptyState title="No chip waits for a label" text="Teach the model what you have labelled, or import more chips.">
      <button class="primary" onclick={() => goTo('update')}>Go to Update</button>
    </EmptyState>
  {:else if filter?.among && conditions.length <= 2 && !filter.text && !filter.role}
    <EmptyState title="These are all dealt with" text="Discovery groups the rest anew, with what you have labelled.">
      <button class="primary" onclick={showDiscovery}>Back to Discover</button>
    </EmptyState>
  {:else}
    <EmptyState title="No chip matches" text="Loosen a filter, or go back to all chips.">
      <button onclick={() => showChips({})}>Clear the filters</button>
    </EmptyState>
  {/if}
{/snippet}

<Toolbar />
{#if filter?.classId !== undefined}<TestOnlyNotice classId={filter.classId} />{/if}
{#if listed.error}
  <EmptyState title="The chips could not be listed" text={listed.error} />
{:else if listed.value}
  <Browser
    listKey={filter}
    ids={listed.value.ids}
    refresh={listed.refresh}
    bind:selected={() => browsing().selected, (ids) => (browsing().selected = ids)}
    {empty}
    bind:oneByOne={() => browsing().oneByOne, (on) => (browsing().oneByOne = on)}
  />
{/if}
<!-- Under the list, so that no chip moves when it comes. -->
{#if filter && (filter.importId !== undefined || ['unlabelled', 'triage', 'unknown'].includes(filter.view ?? ''))}
  {const { importId } = $derived(filter)}
  <Advice
    subject={importId}
    list={() => api.chips.list(importId === undefined ? { view: 'unlabelled' } : { importId })}
  />
{/if}

<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import { api } from '../core/api.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { commands } from '../shell/commands.ts';
  import Browser from './Browser.svelte';
  import { browsing, showChips } from './filter.svelte.ts';
  import Sidebar from './Sidebar.svelte';
  import Toolbar from './Toolbar.svelte';

  const listed = query(async () => {
    const { filter } = browsing();
    return { filter, ids: await api.chips.list(filter) };
  });
  const filter = $derived(listed.value?.filter);
  const { conditions } = $derived(browsing());
</script>

{#snippet empty()}
  {#if conditions.length === 0}
    <EmptyState
      title="No chips yet"
      text="Import a folder with one subfolder for each class, or unlabelled chips to label here."
    >
      <button class="primary" onclick={commands.import}>Import folders…</button>
    </EmptyState>
  {:else if conditions.length === 1 && filter?.view === 'unlabelled'}
    <EmptyState title="Every chip has a label" text="Teach the model what you have labelled, or import more chips.">
      <button class="primary" onclick={() => goTo('update')}>Go to Update</button>
    </EmptyState>
  {:else}
    <EmptyState title="No chip matches" text="Loosen a filter, or go back to all chips.">
      <button onclick={() => showChips({})}>Clear the filters</button>
    </EmptyState>
  {/if}
{/snippet}

<div class="workspace">
  <Sidebar />
  <div class="content">
    <Toolbar />
    {#if listed.error}
      <EmptyState title="The chips could not be listed" text={listed.error} />
    {:else if listed.value}
      {#key filter}<Browser ids={listed.value.ids} {empty} />{/key}
    {/if}
  </div>
</div>

<style>
  .workspace {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(200px, 14vw, 280px) minmax(0, 1fr);
    height: 100%;
  }
  .content {
    display: flex;
    flex-direction: column;
  }
</style>

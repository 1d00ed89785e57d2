<!-- @component The unlabelled chips in groups, each of which is named, accepted or set aside in one step. -->
<script lang="ts">
  import { MAX_BREADTH, SCORING_JOB } from '../../src-preload/shared/constants.ts';
  import EmptyState from '../components/EmptyState.svelte';
  import JobProgress from '../components/JobProgress.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { returnKeys } from '../core/return-keys.ts';
  import { status } from '../core/status.svelte.ts';
  import { messageOf } from '../core/toasts.svelte.ts';
  import { importFolders } from '../importing/actions.ts';
  import { browsing, showList } from '../core/browsing.svelte.ts';
  import Strips from './Strips.svelte';
  import TestOnlyNotice from './TestOnlyNotice.svelte';
  import UndoButtons from '../labelling/UndoButtons.svelte';

  /** After a cancel or a failure it starts again only when asked, however the project changes. */
  let failure = $state<string>();
  const isScoring = $derived(status.jobs.some(({ title }) => title === SCORING_JOB));
  const found = query(() => {
    if (isScoring || failure) return undefined;
    return api.discovery.groups({ breadth: browsing().breadth }).catch((error) => void (failure = messageOf(error)));
  });
  const discovery = $derived(found.value);
  const untaught = $derived(classes.all.filter(({ inLiveModel }) => !inLiveModel));

  const proposed = $derived(discovery?.groups.filter(({ kind }) => kind === 'new') ?? []);

  function check(): void {
    const among = discovery?.doubted.map(({ id }) => id);
    showList('Labels at odds with similar chips', { among }, { oneByOne: true, checking: true });
  }
</script>

<div class="toolbar" {@attach returnKeys}>
  <h2>Discover</h2>
  <span class="grow truncate muted" role="status">
    {#if proposed.length > 0}
      {counted(proposed.flatMap(({ ids }) => ids).length, 'chip')} of no known class, in {counted(
        proposed.length,
        'group',
      )}
    {:else if discovery}
      No sign of a new class
    {/if}
  </span>
  <label class="row small muted" title="Narrow groups are purer. Broad ones take fewer steps to name.">
    Narrow
    <input
      type="range"
      aria-label="Breadth of the groups"
      min="1"
      max={MAX_BREADTH}
      disabled={!discovery}
      value={browsing().breadth ?? discovery?.breadth ?? 1}
      onchange={({ currentTarget }) => (browsing().breadth = currentTarget.valueAsNumber)}
    />
    Broad
  </label>
  <UndoButtons />
  <button
    title="The chips whose labels would settle the most"
    disabled={!discovery?.next.length}
    onclick={() => showList('Most worth labelling', { view: 'unlabelled', among: discovery?.next }, { oneByOne: true })}
  >
    Label next
  </button>
  <button class={{ primary: untaught.length > 0 }} onclick={() => goTo('update')}>Go to Update</button>
</div>

<TestOnlyNotice />
{#if failure}
  <EmptyState title="The chips were not grouped" text={failure}>
    <button class="primary" onclick={() => (failure = undefined)}>Try again</button>
  </EmptyState>
{:else if !discovery}
  <EmptyState
    title="Comparing the chips…"
    text="Each is matched with the others at nearby aspects. You can keep working meanwhile."
  >
    <div class="stack"><JobProgress /></div>
  </EmptyState>
{:else}
  {#if discovery.doubted.length > 0}
    <div class="doubts">
      <Notice tone="warn">
        {counted(discovery.doubted.length, 'label is', 'labels are')} at odds with the labels of the most similar chips.
        {#snippet action()}
          <button onclick={check}> Check </button>
        {/snippet}
      </Notice>
    </div>
  {/if}
  {#if discovery.groups.length > 0}
    <Strips groups={discovery.groups} refresh={found.refresh} />
  {:else}
    <EmptyState
      title="Nothing to group"
      text="Discovery looks for new classes among chips that have no label. Import some, or cut them from a scene."
    >
      <button onclick={importFolders}>Import folders…</button>
    </EmptyState>
  {/if}
{/if}

<style>
  input {
    width: 96px;
  }
  .doubts {
    padding: 10px 10px 0;
  }
</style>

<!-- @component Discovery, the views and the classes. -->
<script lang="ts">
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import Eraser from '@lucide/svelte/icons/eraser';
  import Inbox from '@lucide/svelte/icons/inbox';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Telescope from '@lucide/svelte/icons/telescope';
  import type { ChipView, ClassSummary } from '../../src-preload/contract/chips.ts';
  import ClassName from '../components/ClassName.svelte';
  import { api } from '../core/api.ts';
  import { chipCount, classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { afterPause, query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { classKey } from '../labelling/keys.ts';
  import ClassDialog from './ClassDialog.svelte';
  import { browsing, showChips, showDiscovery } from '../core/browsing.svelte.ts';
  import EraseDialog from './EraseDialog.svelte';
  import { VIEWS } from './views.ts';

  // Counting reads every chip, so it lets the grid go first.
  const counts = query(() => afterPause(() => api.chips.counts()));
  // This reads every chip too, so it is asked only when chips have come or gone, and not after each label.
  const total = $derived(counts.value?.all);
  const erasable = query(() => (total === undefined ? undefined : api.targets.erasable()), { follows: 'nothing' });
  const { discovering, filter, conditions } = $derived(browsing());
  const current = $derived(discovering || filter.among ? undefined : (filter.view ?? 'all'));
  const classId = $derived(discovering ? undefined : filter.classId);

  /** The counts beside views and classes are of the whole project, so each starts afresh. */
  const showView = (view: ChipView): void => showChips(view === 'all' ? {} : { view });

  function showClass(id: number): void {
    const { role, text } = filter;
    const view = current && (VIEWS[current].needsModel || current === 'conflicting') ? current : undefined;
    showChips({ role, text, view, classId: id === classId ? undefined : id });
  }

  useShortcuts('Viewing chips', [
    { keys: 'd', title: 'Discover new classes', run: showDiscovery },
    { keys: 'q', title: 'Triage queue', run: () => showView('triage') },
    { keys: 'g', title: 'Grid of all chips', run: () => showView('all') },
  ]);
</script>

{#snippet classItem(entry: ClassSummary, key?: string)}
  <li>
    <button class="item" aria-pressed={entry.id === classId} onclick={() => showClass(entry.id)}>
      {#if key}<kbd class="muted" aria-hidden="true">{key}</kbd>{/if}
      <ClassName name={entry.name} />
      {#if entry.mergedInto !== null}
        <span class="badge">merged</span>
      {:else if status.project?.live && !entry.inLiveModel && !entry.retired}
        <span class="badge accent" title="Not in the live model">new</span>
      {:else if entry.provisional && !entry.retired}
        <span
          class="row muted"
          title="Provisional: it has few chips, so the live model offers some as possibly this class"
        >
          <CircleDashed size={13} /><span class="visually-hidden">provisional</span>
        </span>
      {/if}
      <span
        class="total number muted small"
        title="{entry.train} train, {entry.test} test{entry.accepted ? `, ${entry.accepted} accepted` : ''}"
      >
        {count(chipCount(entry))}
      </span>
    </button>
    <button class="icon edit" title="Edit {entry.name}" onclick={() => openDialog(ClassDialog, { entry })}>
      <Pencil size={13} />
    </button>
  </li>
{/snippet}

<aside aria-label="Filters">
  <ul>
    <li>
      <button
        class="item"
        title="Group the unlabelled chips, to find new classes (D)"
        aria-pressed={discovering}
        onclick={showDiscovery}
      >
        <Telescope size={15} />Discover
      </button>
    </li>
    {#each Object.keys(VIEWS) as ChipView[] as view (view)}
      {const { title, meaning, needsModel, occasional } = $derived(VIEWS[view])}
      {#if !occasional || view === current || counts.value?.[view]}
        <li class={{ apart: view === 'all' }}>
          <button
            class="item"
            title={meaning}
            aria-pressed={view === current && (view !== 'all' || conditions.length === 0)}
            disabled={needsModel && !status.project?.live}
            onclick={() => showView(view)}
          >
            {#if view === 'triage'}<Inbox size={15} />{/if}
            <span class="grow">{title}</span>
            <span class="number muted small">{counts.value ? count(counts.value[view]) : ''}</span>
          </button>
        </li>
      {/if}
    {/each}
  </ul>
  <h2 class="eyebrow">Classes</h2>
  <div class="classes">
    <ul>
      {#each classes.all as entry (entry.id)}
        {@render classItem(entry, classKey(entry))}
      {:else}
        <li class="muted hint">None yet. Let Discover propose some, or select chips and press <kbd>L</kbd>.</li>
      {/each}
    </ul>
    {#if classes.retired.length > 0}
      <h2 class="eyebrow">Retired</h2>
      <ul>
        {#each classes.retired as entry (entry.id)}{@render classItem(entry)}{/each}
      </ul>
    {/if}
  </div>
  {#if erasable.value}
    {const chips = $derived(erasable.value)}
    <button class="item muted erase" onclick={() => openDialog(EraseDialog, { chips }).then(erasable.refresh)}>
      <Eraser size={15} /><span class="truncate">Erase {counted(chips, 'removed chip')}…</span>
    </button>
  {/if}
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    padding: 8px 8px 0;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  .apart {
    margin-top: 7px;
    padding-top: 7px;
    border-top: 1px solid var(--line);
  }
  h2 {
    padding: 16px 8px 6px;
  }
  .erase {
    margin: auto 0 8px;
  }
  .hint {
    padding: 0 8px;
  }
  .classes {
    overflow: auto;
  }
  .classes li {
    position: relative;
  }
  .item {
    display: flex;
  }
  .classes .item:not(:has(kbd)) {
    padding-left: 34px;
  }
  kbd {
    flex: none;
  }
  .total {
    margin-left: auto;
    min-width: 16px;
    flex: none;
  }
  .edit {
    position: absolute;
    top: 0;
    right: 0;
    opacity: 0;
  }
  li:hover .edit,
  .edit:focus-visible {
    opacity: 1;
  }
  li:hover .total,
  li:has(.edit:focus-visible) .total {
    margin-right: 22px;
  }
</style>

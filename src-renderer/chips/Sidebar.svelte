<!-- @component The views and the classes, each a filter. -->
<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import type { ChipView } from '../../src-preload/contract/chips.ts';
  import ClassName from '../components/ClassName.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { count } from '../core/format.ts';
  import { query } from '../core/query.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { CLASS_KEYS } from './class-keys.ts';
  import { browsing } from './filter.svelte.ts';
  import RenameDialog from './RenameDialog.svelte';
  import { VIEWS } from './views.ts';

  const counts = query(() => api.chips.counts());
  const { view: current = 'all', classId } = $derived(browsing().filter);

  /** The counts beside views and classes are of the whole project, so each starts afresh. */
  const showView = (view: ChipView): unknown => (browsing().filter = view === 'all' ? {} : { view });

  function showClass(id: number): void {
    const view = current === 'unlabelled' || current === 'all' ? undefined : current;
    browsing().narrow({ view, classId: id === classId ? undefined : id, importId: undefined });
  }
</script>

<aside aria-label="Filters">
  <ul>
    {#each Object.keys(VIEWS) as ChipView[] as view (view)}
      {const { title, meaning, needsModel } = $derived(VIEWS[view])}
      <li>
        <button
          class="item"
          title={meaning}
          aria-pressed={view === 'all' ? browsing().conditions.length === 0 : view === current}
          disabled={needsModel && !status.project?.live}
          onclick={() => showView(view)}
        >
          <span class="grow">{title}</span>
          <span class="number muted small">{counts.value ? count(counts.value[view]) : ''}</span>
        </button>
      </li>
    {/each}
  </ul>
  <h2 class="eyebrow">Classes</h2>
  <ul class="classes">
    {#each classes.all as entry, index (entry.id)}
      <li>
        <button class="item" aria-pressed={entry.id === classId} onclick={() => showClass(entry.id)}>
          {#if index < CLASS_KEYS.length}<kbd class="muted" aria-hidden="true">{CLASS_KEYS[index]}</kbd>{/if}
          <ClassName name={entry.name} />
          {#if status.project?.live && !entry.inLiveModel}<span class="badge accent" title="Not in the live model">
              new
            </span>{/if}
          <span class="total number muted small" title="{entry.train} train, {entry.test} test">
            {count(entry.train + entry.test)}
          </span>
        </button>
        <button class="icon rename" title="Rename {entry.name}" onclick={() => openDialog(RenameDialog, { entry })}>
          <Pencil size={13} />
        </button>
      </li>
    {:else}
      <li class="muted hint">None yet. Select chips and press <kbd>L</kbd> to name one.</li>
    {/each}
  </ul>
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    padding: 8px 8px 0;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  h2 {
    padding: 16px 8px 6px;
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
  .rename {
    position: absolute;
    right: 0;
    opacity: 0;
  }
  li:hover .rename,
  .rename:focus-visible {
    opacity: 1;
  }
  li:hover .total,
  li:has(.rename:focus-visible) .total {
    margin-right: 22px;
  }
</style>

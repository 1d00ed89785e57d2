<!-- @component Everything that can be done to the selected chips, by button and by key. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import GalleryThumbnails from '@lucide/svelte/icons/gallery-thumbnails';
  import LayoutGrid from '@lucide/svelte/icons/layout-grid';
  import ActionMenu from '../components/ActionMenu.svelte';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { isInDialog, useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { changes, labellingKeys, type Change } from '../labelling/changes.ts';
  import type { Labeller } from './labeller.ts';
  import type { Selection } from './selection.svelte.ts';

  interface Props {
    ids: number[];
    selection: Selection;
    labeller: Labeller;
    oneByOne: boolean;
  }

  /** `key` is shown in the menu. `keys` are bound here, unless they are among the labelling keys. */
  const MORE: { title: string; change: Change; key?: string; keys?: string[] }[] = [
    { title: 'Keep the label, and drop its flag', change: changes.confirm(), key: 'K', keys: ['k'] },
    { title: 'Take the label or mark off', change: changes.label(null), key: 'Del', keys: ['Delete', 'Backspace'] },
    { title: 'Mark as unsure', change: changes.mark('unsure'), key: 'U' },
    { title: 'Mark as not a target', change: changes.mark('not-target'), key: 'X' },
    { title: 'Use for testing', change: changes.role('test'), key: 'T', keys: ['t'] },
    { title: 'Use for training', change: changes.role('train'), key: '⇧T', keys: ['Shift+t'] },
    { title: 'Let the app choose the role', change: changes.role(null) },
    {
      title: 'Remove from the project',
      change: changes.remove(),
      key: '⇧Del',
      keys: ['Shift+Delete', 'Shift+Backspace'],
    },
  ];

  let { ids, selection, labeller, oneByOne = $bindable() }: Props = $props();

  const none = $derived(selection.ids.length === 0);
  const ViewIcon = $derived(oneByOne ? LayoutGrid : GalleryThumbnails);
  const apply = (change: Change): void => labeller.apply(change);
  const chooseLabel = (): unknown => labeller.chooseLabel();
  const findSimilar = (): unknown => labeller.findSimilar();

  useShortcuts('Labelling chips', [
    ...labellingKeys(apply, chooseLabel),
    { keys: 'a', title: "Accept the model's answer", run: () => apply(changes.accept()) },
    ...MORE.flatMap(({ title, change, keys }) => (keys ? { keys, title, run: () => apply(change) } : [])),
  ]);

  // The similar chips are shown in the workspace, which a dialog hides.
  const canLeave = !isInDialog();
  if (canLeave) useShortcuts('Viewing chips', [{ keys: 'f', title: 'Find similar chips', run: findSimilar }]);
</script>

<div class="toolbar" role="group" aria-label="Selection">
  <button
    type="button"
    class="icon"
    title="{oneByOne ? 'Show the grid' : 'Show one by one'} (V)"
    onclick={() => (oneByOne = !oneByOne)}
  >
    <ViewIcon size={15} />
  </button>
  <span class="truncate" aria-live="polite">
    {#if oneByOne}
      <strong>{count(selection.cursor + 1)}</strong> of {count(ids.length)}
    {:else if none}
      {counted(ids.length, 'chip')}
    {:else}
      <strong>{count(selection.ids.length)}</strong> of {count(ids.length)} selected
    {/if}
  </span>
  {#if !oneByOne}
    {const all = $derived(selection.ids.length === ids.length)}
    <button type="button" class="quiet accent" onclick={() => selection.set(all ? [] : ids)}>
      Select {all ? 'none' : 'all'}
    </button>
  {/if}
  <span class="grow"></span>
  <ActionMenu
    title="More"
    disabled={none}
    actions={MORE.map(({ title, change, key }) => ({ title, key, run: () => apply(change) }))}
  />
  {#if canLeave}
    <button type="button" title="Find similar chips (F)" disabled={none} onclick={findSimilar}>Similar</button>
  {/if}
  <button
    type="button"
    title="Accept the model's answer (A)"
    disabled={none || !status.project?.live}
    onclick={() => apply(changes.accept())}
  >
    <Check size={14} />Accept
  </button>
  <button type="button" class="primary" disabled={none} onclick={chooseLabel}>
    Label… <kbd aria-hidden="true">L</kbd>
  </button>
</div>

<style>
  .toolbar {
    border-top: 1px solid var(--line);
    border-bottom: 0;
  }
</style>

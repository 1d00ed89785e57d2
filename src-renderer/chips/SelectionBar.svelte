<!-- @component Everything that can be done to the selected chips, by button and by key. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import GalleryThumbnails from '@lucide/svelte/icons/gallery-thumbnails';
  import LayoutGrid from '@lucide/svelte/icons/layout-grid';
  import type { Command } from '../../src-preload/contract/targets.ts';
  import ActionMenu from '../components/ActionMenu.svelte';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { isInDialog, useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { labellingKeys } from '../labelling/keys.ts';
  import { useAnswers } from './answers.ts';
  import type { Labeller } from './labeller.ts';
  import type { Selection } from './selection.svelte.ts';

  interface Props {
    ids: number[];
    selection: Selection;
    labeller: Labeller;
    oneByOne: boolean;
  }

  let { ids, selection, labeller, oneByOne = $bindable() }: Props = $props();

  const none = $derived(selection.ids.length === 0);
  const ViewIcon = $derived(oneByOne ? LayoutGrid : GalleryThumbnails);
  const { evaluation, accepting } = useAnswers();
  const apply = (command: Command) => () => labeller.apply(command);
  const accept = (): void => labeller.apply(accepting());
  const canAccept = $derived(
    status.project?.live && (evaluation ?? status.project.live).version === status.project.live.version,
  );
  const chooseLabel = (): unknown => labeller.chooseLabel();
  const findSimilar = (): unknown => labeller.findSimilar();

  /** `key` is shown in the menu. `keys` are bound here, unless they are among the labelling keys. */
  const more: { title: string; run: () => void; key?: string; keys?: string[] }[] = [
    { title: 'Keep the label, and drop its flag', run: apply({ kind: 'confirm' }), key: 'K', keys: ['k'] },
    {
      title: 'Take the label or mark off',
      run: apply({ kind: 'label', name: null }),
      key: 'Del',
      keys: ['Delete', 'Backspace'],
    },
    { title: 'Label as the class that it possibly is', run: apply({ kind: 'affirm' }), key: 'Y' },
    { title: 'Mark as not the class that the model says', run: apply({ kind: 'rule-out' }), key: '⇧X' },
    { title: 'Mark as unsure', run: apply({ kind: 'mark', decision: 'unsure' }), key: 'U' },
    { title: 'Mark as not a target', run: apply({ kind: 'mark', decision: 'not-target' }), key: 'X' },
    { title: 'Use for testing', run: apply({ kind: 'role', role: 'test' }), key: 'T', keys: ['t'] },
    { title: 'Use for training', run: apply({ kind: 'role', role: 'train' }), key: '⇧T', keys: ['Shift+t'] },
    { title: 'Let the app choose the role', run: apply({ kind: 'role', role: null }) },
    { title: 'Set the geometry…', run: () => labeller.setGeometry(), key: '⇧G', keys: ['Shift+g'] },
    {
      title: 'Remove from the project',
      run: apply({ kind: 'remove' }),
      key: '⇧Del',
      keys: ['Shift+Delete', 'Shift+Backspace'],
    },
  ];

  useShortcuts('Labelling chips', [
    ...labellingKeys((command) => labeller.apply(command), chooseLabel),
    { keys: 'a', title: 'Accept the prediction, where there is no label', run: accept },
    ...more.flatMap(({ title, run, keys }) => (keys ? { keys, title, run } : [])),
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
  <ActionMenu title="More" disabled={none} actions={more} />
  {#if canLeave}
    <button type="button" title="Find similar chips (F)" disabled={none} onclick={findSimilar}>Similar</button>
  {/if}
  <button
    type="button"
    title="Accept the prediction, where there is no label (A)"
    disabled={none || !canAccept}
    onclick={accept}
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

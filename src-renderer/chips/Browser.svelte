<!-- @component A list of chips to look through and label, as a grid or one by one, with actions and the inspector. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { followSteps } from '../labelling/commands.ts';
  import { provideAnswers, type Evaluated } from './answers.ts';
  import Grid from './Grid.svelte';
  import Inspector from './Inspector.svelte';
  import { Labeller } from './labeller.ts';
  import OneByOne from './OneByOne.svelte';
  import { Selection } from './selection.svelte.ts';
  import SelectionBar from './SelectionBar.svelte';

  interface Props {
    ids: number[];
    /** Resolves when `ids` is current. */
    refresh: () => Promise<void>;
    /** Where the list starts, and from then on what is selected. */
    selected?: number[];
    evaluation?: Evaluated;
    empty: Snippet;
    /** Starts with the first chip selected. */
    primed?: boolean;
    oneByOne?: boolean;
    /** Another value means another list, which starts at its top with nothing selected. */
    listKey?: unknown;
  }

  let {
    ids,
    refresh,
    selected = $bindable([]),
    evaluation,
    empty,
    primed = false,
    oneByOne = $bindable(false),
    listKey,
  }: Props = $props();

  provideAnswers(untrack(() => evaluation));

  const selection = $derived((void listKey, new Selection(() => ids)));
  const labeller = $derived(new Labeller(selection));
  const inspected = $derived(ids[selection.cursor]);

  untrack(() => (primed ? selection.only(0) : selection.show(selected)));
  $effect(() => void (selected = selection.ids));

  // Keys act on the chip that is shown large, and on no other.
  $effect(() => {
    if (oneByOne && inspected !== undefined && selection.ids.join() !== String(inspected)) {
      untrack(() => selection.only(selection.cursor));
    }
  });

  // Undo leads back to its chips. Redo leads on from its chip, as the decision did when it was first made.
  followSteps(async ({ direction, ids: changed }) => {
    const passesOn = direction === 'redo' && changed.length === 1 && ids.includes(changed[0]);
    if (passesOn) selection.passOn(changed[0]);
    await refresh();
    if (!passesOn) selection.show(changed);
  });

  useShortcuts('Viewing chips', [
    { keys: ['v', 'Enter'], title: 'One by one, or the grid', run: () => (oneByOne = !oneByOne) },
  ]);
</script>

{#if ids.length === 0}
  {@render empty()}
{:else}
  <div class="browser">
    <div class="chips">
      {#if oneByOne}
        <OneByOne {ids} {selection} {labeller} />
      {:else}
        <Grid {ids} {selection} onopen={() => (oneByOne = true)} />
      {/if}
      <SelectionBar {ids} {selection} {labeller} bind:oneByOne />
    </div>
    <Inspector id={inspected} />
  </div>
{/if}

<style>
  .browser {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(280px, 21vw, 440px);
    min-height: 0;
    background: var(--canvas);
  }
  .chips {
    display: flex;
    flex-direction: column;
  }
</style>

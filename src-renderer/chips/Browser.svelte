<!-- @component A list of chips to look through and label, as a grid or one by one, with actions and the inspector. -->
<script lang="ts">
  import { onMount, untrack, type Snippet } from 'svelte';
  import { stepped } from '../core/stepped.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import Grid from './Grid.svelte';
  import Inspector from './Inspector.svelte';
  import { Labeller } from './labeller.ts';
  import OneByOne from './OneByOne.svelte';
  import { Selection } from './selection.svelte.ts';
  import SelectionBar from './SelectionBar.svelte';

  interface Props {
    ids: number[];
    empty: Snippet;
    /** Starts with the first chip selected. */
    primed?: boolean;
    oneByOne?: boolean;
    /** Another value means another list, which starts at its top with nothing selected. */
    listKey?: unknown;
  }

  let { ids, empty, primed = false, oneByOne = $bindable(false), listKey }: Props = $props();

  const selection = $derived((void listKey, new Selection(() => ids)));
  const labeller = $derived(new Labeller(selection));
  const inspected = $derived(ids[selection.cursor]);

  onMount(() => {
    if (primed) selection.only(0);
  });

  // Keys act on the chip that is shown large, and on no other.
  $effect(() => {
    if (oneByOne && inspected !== undefined && selection.ids.join() !== String(inspected)) {
      untrack(() => selection.only(selection.cursor));
    }
  });

  // Undo leads back to its chip, as soon as the list has it again.
  let followed = stepped.ids;
  $effect(() => {
    const index = stepped.ids !== followed && stepped.ids.length === 1 ? ids.indexOf(stepped.ids[0]) : -1;
    if (index < 0) return;
    followed = stepped.ids;
    untrack(() => selection.only(index));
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

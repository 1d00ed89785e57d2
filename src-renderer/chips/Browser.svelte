<!-- @component A list of chips to look through and label: grid, actions and inspector. -->
<script lang="ts">
  import { onMount, type Snippet } from 'svelte';
  import Grid from './Grid.svelte';
  import Inspector from './Inspector.svelte';
  import { Selection } from './selection.svelte.ts';
  import SelectionBar from './SelectionBar.svelte';

  interface Props {
    ids: number[];
    empty: Snippet;
    /** Starts with the first chip selected. */
    primed?: boolean;
  }

  let { ids, empty, primed = false }: Props = $props();

  const selection = new Selection(() => ids);
  const inspected = $derived(ids[selection.cursor]);

  onMount(() => {
    if (primed) selection.only(0);
  });
</script>

{#if ids.length === 0}
  {@render empty()}
{:else}
  <div class="browser">
    <div class="chips">
      <Grid {ids} {selection} />
      <SelectionBar {ids} {selection} />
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

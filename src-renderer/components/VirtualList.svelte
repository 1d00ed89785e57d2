<!-- @component Rows of one height, of which only those in view are drawn. It scrolls to keep `current` in view. -->
<script lang="ts" generics="Item">
  import { untrack, type Snippet } from 'svelte';

  interface Props {
    label: string;
    items: Item[];
    rowPx: number;
    /** The place of the selected item, or -1. */
    current: number;
    onpick: (item: Item) => void;
    row: Snippet<[Item]>;
  }

  let { label, items, rowPx, current, onpick, row }: Props = $props();

  const id = $props.id();
  let top = $state(0);
  let height = $state(0);
  const first = $derived(Math.floor(top / rowPx));
  const shown = $derived(items.slice(first, first + Math.ceil(height / rowPx) + 1));

  function follow(list: HTMLElement): void {
    if (current < 0) return;
    const lowest = (current + 1) * rowPx - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), current * rowPx);
    untrack(() => (top = list.scrollTop));
  }

  function onkeydown(event: KeyboardEvent): void {
    const index = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: items.length - 1 }[event.key];
    if (index === undefined || event.shiftKey || event.altKey || items.length === 0) return;
    event.preventDefault();
    onpick(items[Math.min(Math.max(index, 0), items.length - 1)]);
  }
</script>

<div
  class="list"
  role="listbox"
  tabindex="0"
  aria-label={label}
  aria-activedescendant={current >= first && current < first + shown.length ? `${id}-${current}` : undefined}
  bind:clientHeight={height}
  onscroll={({ currentTarget }) => (top = currentTarget.scrollTop)}
  {onkeydown}
  {@attach follow}
>
  <div style:height="{items.length * rowPx}px" style:padding-top="{first * rowPx}px">
    {#each shown as item, offset (first + offset)}
      {const index = $derived(first + offset)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="{id}-{index}"
        class="row"
        role="option"
        aria-selected={index === current}
        aria-posinset={index + 1}
        aria-setsize={items.length}
        style:height="{rowPx}px"
        onclick={() => onpick(item)}
      >
        {@render row(item)}
      </div>
    {/each}
  </div>
</div>

<style>
  .list {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    overflow-anchor: none;
  }
  .row {
    padding: 0 12px;
    cursor: pointer;
  }
  .row:hover {
    background: var(--hover);
  }
  .row[aria-selected='true'] {
    background: var(--accent-soft);
  }
</style>

<!-- @component Rows of one height, of which only those in view are drawn. It scrolls to keep `current` in view. -->
<script lang="ts" generics="Item">
  import { untrack, type Snippet } from 'svelte';
  import { VList } from 'virtua/svelte';
  import { inTurn } from '../core/input.ts';

  interface Props {
    label: string;
    items: Item[];
    rowPx: number;
    /** The place of the selected item, or -1. */
    current: number;
    /** Given where several can be selected at once. */
    isChosen?: (item: Item) => boolean;
    onpick: (item: Item, click?: MouseEvent) => void;
    row: Snippet<[Item]>;
  }

  let { label, items, rowPx, current, isChosen, onpick, row }: Props = $props();

  const id = $props.id();
  let list: VList<Item>;

  $effect(() => {
    if (current >= 0) untrack(() => list.scrollToIndex(current, { align: 'nearest' }));
  });

  const pick = (item: Item, click: MouseEvent): void => inTurn(() => onpick(item, click));

  function onkeydown(event: KeyboardEvent): void {
    const index = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: items.length - 1 }[event.key];
    if (index === undefined || event.shiftKey || event.altKey || items.length === 0) return;
    event.preventDefault();
    onpick(items[Math.min(Math.max(index, 0), items.length - 1)]);
  }
</script>

<VList
  bind:this={list}
  data={items}
  itemSize={rowPx}
  keepMounted={current < 0 ? [] : [current]}
  style="flex: 1; min-height: 0"
  role="listbox"
  tabindex={0}
  aria-label={label}
  aria-multiselectable={isChosen && true}
  aria-activedescendant={current < 0 ? undefined : `${id}-${current}`}
  {onkeydown}
>
  {#snippet children(item, index)}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
    <div
      id="{id}-{index}"
      class="row"
      role="option"
      aria-selected={isChosen?.(item) ?? index === current}
      aria-posinset={index + 1}
      aria-setsize={items.length}
      style:height="{rowPx}px"
      onclick={(click) => pick(item, click)}
    >
      {@render row(item)}
    </div>
  {/snippet}
</VList>

<style>
  .row {
    padding: 0 12px;
    cursor: pointer;
    user-select: none;
  }
  .row:hover {
    background: var(--hover);
  }
  .row[aria-selected='true'] {
    background: var(--accent-soft);
  }
</style>

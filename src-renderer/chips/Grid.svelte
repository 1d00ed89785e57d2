<!-- @component A grid of any number of chips. Only the rows in view are in the page. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Notice from '../components/Notice.svelte';
  import { preferences } from '../core/preferences.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { useAnswers } from './answers.ts';
  import { GridLayout, type Rectangle } from './grid-layout.ts';
  import { PointerSelection } from './pointer-selection.svelte.ts';
  import type { Selection } from './selection.svelte.ts';
  import { Slots } from './slots.ts';
  import Tile from './Tile.svelte';
  import { thumbnails } from './tiles.ts';

  /** Rows beyond each edge that are ready before they scroll in. */
  const SPARE_ROWS = 2;

  let { ids, selection, onopen }: { ids: number[]; selection: Selection; onopen: () => void } = $props();

  const { summaries } = useAnswers();
  const failure = $derived(thumbnails().query.error ?? summaries.query.error);
  const prefix = $props.id();
  let scroller: HTMLElement;
  let width = $state(0);
  let height = $state(0);
  let scrollTop = $state(0);

  const layout = $derived(new GridLayout(ids.length, width, preferences.tilePx));
  const firstRow = $derived(Math.floor(scrollTop / layout.rowPitch));
  const rowsInView = $derived(Math.ceil(height / layout.rowPitch));
  const shown = $derived.by(() => {
    const top = (firstRow - SPARE_ROWS) * layout.rowPitch;
    return layout.touching({ left: 0, top, width, height: (rowsInView + 2 * SPARE_ROWS) * layout.rowPitch });
  });
  const slots = new Slots();
  const tiles = $derived(slots.assign(shown.map((index) => ids[index])).map((slot, i) => ({ slot, index: shown[i] })));
  const pointer = new PointerSelection(() => ({ scroller, layout, ids, selection }));

  $effect(() => {
    const wanted = shown.map((index) => ids[index]);
    thumbnails().want(wanted);
    summaries.want(wanted);
  });

  // The cursor is kept in view when it moves, and when the tiles move under it.
  const columns = $derived(layout.columns);
  $effect(() => {
    void [selection.cursor, columns];
    untrack(() => {
      const tile = layout.tile(selection.cursor);
      const margin = layout.tile(0).top;
      scroller.scrollTop = Math.min(
        tile.top - margin,
        Math.max(scroller.scrollTop, tile.top + tile.height + margin - height),
      );
    });
  });

  const steps: Record<string, number> = $derived({
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
    PageUp: -columns * Math.max(1, rowsInView - 1),
    PageDown: columns * Math.max(1, rowsInView - 1),
    Home: -Infinity,
    End: Infinity,
  });

  function move(event: KeyboardEvent): void {
    const index = selection.cursor + steps[event.key];
    if (event.shiftKey) selection.extend(index);
    else if (event.ctrlKey || event.metaKey) selection.point(index);
    else selection.only(selection.ids.length > 0 || !event.key.startsWith('Arrow') ? index : selection.cursor);
    scroller.focus();
  }

  const MOVES = '(Arrow.+|Page.+|Home|End)';
  useShortcuts('Selecting chips', [
    { keys: MOVES, shown: 'Arrows', title: 'Move', repeats: true, run: move },
    { keys: `Shift+${MOVES}`, shown: 'Shift+Arrows', title: 'Extend the selection', repeats: true, run: move },
    { keys: `$mod+${MOVES}`, shown: '$mod+Arrows', title: 'Move without selecting', repeats: true, run: move },
    { keys: ['Space', '$mod+Space'], title: 'Select or deselect', run: () => selection.toggle(selection.cursor) },
    { keys: '$mod+a', title: 'Select all', run: () => selection.set(ids) },
    { keys: 'Escape', title: 'Select none', when: () => selection.ids.length > 0, run: () => selection.set([]) },
  ]);

  const styleOf = ({ left, top, width, height }: Rectangle): string =>
    `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
</script>

{#if failure}<Notice tone="bad">{failure}</Notice>{/if}
<div
  class="scroller"
  role="listbox"
  aria-label="Chips"
  aria-multiselectable="true"
  aria-activedescendant={shown.includes(selection.cursor) ? `${prefix}-${selection.cursor}` : undefined}
  tabindex="0"
  bind:this={scroller}
  bind:clientWidth={width}
  bind:clientHeight={height}
  onscroll={() => (scrollTop = scroller.scrollTop)}
>
  <div
    class="tiles"
    role="presentation"
    style:height="{layout.height}px"
    ondblclick={() => selection.ids.length === 1 && onopen()}
    onpointerdown={(event) => pointer.press(event)}
  >
    {#each tiles as { slot, index } (slot)}
      <div
        id="{prefix}-{index}"
        class={['tile', { cursor: index === selection.cursor }]}
        role="option"
        aria-selected={selection.has(ids[index])}
        aria-posinset={index + 1}
        aria-setsize={ids.length}
        style={styleOf(layout.tile(index))}
      >
        <Tile id={ids[index]} />
      </div>
    {/each}
    {#if pointer.band}<div class="band" style={styleOf(pointer.band)}></div>{/if}
  </div>
</div>

<style>
  .scroller {
    flex: 1;
    overflow: hidden scroll;
    overflow-anchor: none;
    outline: none;
    user-select: none;
  }
  .tiles {
    position: relative;
    min-height: 100%;
    overflow: clip;
  }
  .tile {
    position: absolute;
    border-radius: 4px;
    background: var(--panel);
    contain: strict;
  }
  .tile:hover {
    background: var(--hover);
  }
  .tile[aria-selected='true'] {
    background: var(--accent-soft);
    box-shadow: 0 0 0 2px var(--accent);
  }
  .scroller:focus-visible .cursor {
    outline: 2px solid var(--text);
    outline-offset: 1px;
  }
  .band {
    position: absolute;
    border: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 18%, transparent);
  }
</style>

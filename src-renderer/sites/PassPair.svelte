<!-- @component Two passes on the same ground: side by side, or one over the other to flicker between. -->
<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import { least } from 'd3-array';
  import { onDestroy } from 'svelte';
  import type { Pass } from '../../src-preload/contract/sites.ts';
  import { distance, plus } from '../../src-preload/shared/ground-grid.ts';
  import type { Point } from '../../src-preload/shared/terms.ts';
  import { utcMinute } from '../../src-preload/shared/words.ts';
  import Segmented from '../components/Segmented.svelte';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import type { Compared } from './compared.svelte.ts';
  import { PassPicture } from './pass-picture.svelte.ts';
  import PassPane from './PassPane.svelte';
  import { siteState } from './state.svelte.ts';

  const FLICKER_MS = 600;
  const PICK_PX = 8;
  const PAN_PX = 60;
  const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

  /** A step back or on finds its pictures loaded. */
  const KEPT_PICTURES = 4;

  let { compared, later }: { compared: Compared; later: Pass } = $props();

  const remembered = siteState();
  const { earlier, view } = $derived(compared);
  let [showsEarlier, isFlickering, isBare] = $state([false, false, false]);
  let laterPane = $state<PassPane>();

  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- a cache, which nothing follows
  const pictures = new Map<string, PassPicture>();
  onDestroy(() => pictures.forEach((picture) => picture.close()));

  function pictureOf({ id, path }: Pass): PassPicture {
    const key = `${id} ${path}`;
    const picture = pictures.get(key) ?? new PassPicture(id);
    pictures.delete(key);
    pictures.set(key, picture);
    for (const [oldest, old] of [...pictures].slice(0, -KEPT_PICTURES)) {
      old.close();
      pictures.delete(oldest);
    }
    return picture;
  }
  let shown = $state.raw<{ earlier?: PassPicture; later: PassPicture }>();
  $effect.pre(() => {
    shown = { earlier: earlier && pictureOf(earlier), later: pictureOf(later) };
  });

  $effect(() => {
    if (!isFlickering || remembered.isSideBySide) return undefined;
    const timer = setInterval(() => (showsEarlier = !showsEarlier), FLICKER_MS);
    return () => clearInterval(timer);
  });

  function flip(): void {
    showsEarlier = remembered.isSideBySide || !showsEarlier;
    [remembered.isSideBySide, isFlickering] = [false, false];
  }

  function flicker(): void {
    isFlickering = remembered.isSideBySide || !isFlickering;
    remembered.isSideBySide = false;
  }

  function onpick(point: Point, resolution: number): void {
    const near = compared.marks.filter(({ at, radiusM }) => distance(at, point) <= radiusM + PICK_PX * resolution);
    compared.select(least(near, ({ at }) => distance(at, point)));
  }

  const pan = ({ key }: KeyboardEvent): void =>
    view.setCenter(plus(view.getCenter() as Point, ARROWS[key], PAN_PX * view.getResolution()!));

  useShortcuts('Comparing passes', [
    { keys: 'b', title: 'Blink to the other pass', run: flip },
    { keys: 'Shift+b', title: 'Flicker between the passes, or stop', run: flicker },
    {
      keys: 's',
      title: 'Side by side, or one at a time',
      run: () => (remembered.isSideBySide = !remembered.isSideBySide),
    },
    { keys: 'h', title: 'Hide or show the rings', run: () => (isBare = !isBare) },
    { keys: 'f', title: 'Fit the pass', run: () => laterPane?.fit() },
    {
      keys: ['[Shift]++', '=', 'NumpadAdd'],
      shown: '+',
      title: 'Zoom in',
      repeats: true,
      run: () => view.adjustResolution(0.5),
    },
    {
      keys: ['-', 'NumpadSubtract'],
      shown: '−',
      title: 'Zoom out',
      repeats: true,
      run: () => view.adjustResolution(2),
    },
    { keys: 'Shift+(Arrow.*)', shown: 'Shift Arrows', title: 'Pan', repeats: true, run: pan },
  ]);

  const common = $derived({
    view,
    onpick,
    inMetres: compared.inMetres,
    marks: isBare ? [] : compared.marks,
    selected: compared.selected,
  });
  const isPair = $derived(earlier !== undefined && remembered.isSideBySide);
  const isEarlierOnTop = $derived(earlier !== undefined && !isPair && showsEarlier);
</script>

<div class="toolbar">
  {#if earlier}
    <Segmented
      label="Layout"
      options={[
        [true, 'Side by side'],
        [false, 'One at a time'],
      ]}
      bind:value={remembered.isSideBySide}
    />
    <button title="Blink to the other pass (B)" onclick={flip}>Blink</button>
    <button title="Shift+B" aria-pressed={isFlickering && !isPair} onclick={flicker}>
      {#if isFlickering && !isPair}<Pause size={14} />{:else}<Play size={14} />{/if}Flicker
    </button>
  {/if}
  <span class="grow"></span>
  <button class="icon" title="Fit the pass (F)" onclick={() => laterPane?.fit()}><Maximize size={15} /></button>
</div>
{#if shown}
  <div class={['panes', { isPair }]}>
    {#if earlier && shown.earlier}
      <div class={{ under: !isPair && !isEarlierOnTop }}>
        <PassPane
          {...common}
          title="Before: {utcMinute(earlier.time)}"
          side="fromId"
          picture={shown.earlier}
          grid={compared.earlierGrid}
        />
      </div>
    {/if}
    <div class={{ under: isEarlierOnTop }}>
      <PassPane
        bind:this={laterPane}
        {...common}
        title="{earlier ? 'After: ' : ''}{utcMinute(later.time)}"
        side="toId"
        picture={shown.later}
        grid={compared.laterGrid}
      />
    </div>
  </div>
{/if}

<style>
  .panes {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 2px;
    min-height: 0;
    background: var(--line-strong);
  }
  .isPair {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  /* Both stay drawn, so that a blink waits for nothing. */
  .panes:not(.isPair) > div {
    grid-area: 1 / 1;
  }
  .under {
    visibility: hidden;
  }
</style>

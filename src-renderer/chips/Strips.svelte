<!-- @component Discovery's groups. Keys act on the current one. -->
<script lang="ts">
  import { tick } from 'svelte';
  import type { ChipGroup } from '../../src-preload/contract/discovery.ts';
  import type { Command } from '../../src-preload/contract/targets.ts';
  import ClassName from '../components/ClassName.svelte';
  import GreyImage from '../components/GreyImage.svelte';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { count, counted, percent } from '../../src-preload/shared/words.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { change, followSteps } from '../labelling/commands.ts';
  import { labellingKeys } from '../labelling/keys.ts';
  import { showList } from '../core/browsing.svelte.ts';
  import LabelDialog from '../labelling/LabelDialog.svelte';
  import { liveSummaries, thumbnails } from './tiles.ts';

  /** A strip shows as many chips as fit at this size or a little more. */
  const LEAST_CHIP_PX = 92;
  const PAGE = 20;

  const KINDS: Record<ChipGroup['kind'], { title: string; text?: string }> = {
    new: { title: 'Possible new class' },
    loose: { title: 'Other unknowns', text: 'like no group, and perhaps of several kinds' },
    ground: { title: 'No clear target', text: 'bare ground, or like others that are not targets' },
    suggested: { title: 'More' },
  };

  let { groups, refresh }: { groups: ChipGroup[]; refresh: () => Promise<void> } = $props();

  let list: HTMLElement;
  let width = $state(0);
  let limit = $state(PAGE);

  // A group leaves at once, so that the next key cannot reach it again while the rest are grouped anew.
  let dealtWith = $state.raw<ChipGroup[]>([]);
  const waiting = $derived.by(() => {
    const gone = new Set(dealtWith.flatMap(({ ids }) => ids));
    const rest = groups.map((group) => ({ ...group, ids: group.ids.filter((id) => !gone.has(id)) }));
    return rest.filter(({ ids }) => ids.length > 0);
  });

  // Grouping anew changes the order, so the cursor stays with a chip of its group, not with its place.
  let wanted = $state.raw({ index: 0, chipId: NaN });
  const placeOf = (chipId: number): number => waiting.findIndex(({ ids }) => ids.includes(chipId));
  const cursor = $derived.by(() => {
    const found = placeOf(wanted.chipId);
    return found >= 0 ? found : Math.min(wanted.index, waiting.length - 1);
  });

  function point(index: number): void {
    const within = Math.max(0, Math.min(index, waiting.length - 1));
    wanted = { index: within, chipId: waiting.at(within)?.ids[0] ?? NaN };
  }

  const columns = $derived(Math.max(Math.floor(width / LEAST_CHIP_PX) - 1, 1));

  /** An even choice from the most typical chip to the least, so that a mixed group shows as mixed. */
  function sampleOf({ ids }: ChipGroup): number[] {
    const length = Math.min(ids.length, columns);
    return Array.from({ length }, (_, i) => ids[Math.round((i * (ids.length - 1)) / Math.max(length - 1, 1))]);
  }

  $effect(() => {
    const shown = waiting.slice(0, limit).flatMap(sampleOf);
    thumbnails().want(shown);
    liveSummaries().want(shown);
  });

  const nameOf = (id: number | null): string | undefined => classes.byId.get(id ?? NaN)?.name;
  const titleOf = ({ kind, classId }: ChipGroup): string => `${KINDS[kind].title} ${nameOf(classId) ?? ''}`.trim();

  async function apply(command: Command, group = waiting.at(cursor)): Promise<void> {
    if (!group) return;
    dealtWith = [...dealtWith, group];
    point(cursor);
    await change(group.ids, command);
    await refresh();
    dealtWith = dealtWith.filter((other) => other !== group);
  }

  followSteps(async ({ ids }) => {
    await refresh();
    if (placeOf(ids[0]) >= 0) void move(placeOf(ids[0]) - cursor);
  });

  async function name(group = waiting.at(cursor)): Promise<void> {
    const chosen = group && (await openDialog(LabelDialog, { title: `Label ${counted(group.ids.length, 'chip')}` }));
    if (chosen) await apply({ kind: 'label', name: chosen }, group);
  }

  function accept(group = waiting.at(cursor)): void {
    const suggested = group && nameOf(group.classId);
    if (suggested) void apply({ kind: 'suggestion', name: suggested }, group);
    else if (group?.kind === 'ground') void apply({ kind: 'mark', decision: 'not-target' }, group);
  }

  function open(group = waiting.at(cursor)): void {
    if (group) showList(titleOf(group), { view: 'unlabelled', among: group.ids });
  }

  async function move(by: number): Promise<void> {
    point(cursor + by);
    while (cursor >= limit) limit += PAGE;
    await tick();
    list.querySelector<HTMLElement>('[aria-current=true]')?.focus();
  }

  useShortcuts('The current group', [
    { keys: 'ArrowDown', title: 'Next group', repeats: true, run: () => move(1) },
    { keys: 'ArrowUp', title: 'Previous group', repeats: true, run: () => move(-1) },
    ...labellingKeys(apply, () => name()),
    { keys: 'a', title: 'Accept the suggestion', run: () => accept() },
    { keys: ['Enter', 'v'], title: 'Show all its chips', run: () => open() },
  ]);
</script>

<div class="sheet">
  <ol class="stack" aria-label="Groups" bind:this={list} bind:clientWidth={width}>
    {#each waiting.slice(0, limit) as group, index (group.ids[0])}
      {const { kind, ids, unknown } = $derived(group)}
      {const [suggested, nearest] = $derived([group.classId, group.nearestId].map(nameOf))}
      <li class="panel stack" tabindex="-1" aria-current={index === cursor} onfocusin={() => point(index)}>
        <div class="row">
          <h3 class="row">
            {KINDS[kind].title}{#if suggested}<ClassName name={suggested} />{/if}
          </h3>
          <span class="grow truncate muted">
            {counted(ids.length, 'chip')}
            {#if KINDS[kind].text}
              · {KINDS[kind].text}
            {:else if kind === 'new' && nearest}
              · {percent(unknown / ids.length, 0)} unknown to the model · nearest to {nearest}
            {:else if unknown > 0}
              · {count(unknown)} unknown to the model
            {/if}
          </span>
          <button class="quiet accent" onclick={() => open(group)}>Show all</button>
          {#if suggested || kind === 'ground'}
            <button onclick={() => name(group)}>Label…</button>
            <button class={{ primary: index === cursor }} onclick={() => accept(group)}>
              {suggested ? 'Accept' : 'Not a target'} <kbd aria-hidden="true">A</kbd>
            </button>
          {:else}
            <button onclick={() => apply({ kind: 'mark', decision: 'not-target' }, group)}>Not a target</button>
            <button class={{ primary: index === cursor }} onclick={() => name(group)}>
              Name… <kbd aria-hidden="true">L</kbd>
            </button>
          {/if}
        </div>
        <div class="chips" style:--columns={columns}>
          {#each sampleOf(group) as id (id)}
            {const image = $derived(thumbnails().get(id))}
            <div class="chip">
              {#if image}<GreyImage {image} />{/if}
            </div>
          {/each}
        </div>
      </li>
    {/each}
  </ol>
  {#if waiting.length > limit}
    <button onclick={() => (limit += PAGE)}>{counted(waiting.length - limit, 'more group')}</button>
  {/if}
</div>

<style>
  .sheet {
    padding: 10px;
  }
  li {
    gap: 8px;
    padding: 8px 10px 10px;
    outline: none;
    scroll-margin: 10px;
  }
  [aria-current='true'] {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  .chips {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    gap: 4px;
  }
  .chip {
    aspect-ratio: 1;
    overflow: hidden;
    border-radius: 3px;
    background: #000;
  }
</style>

<!-- @component What arrived, departed, stayed or changed class. Each opens its before and after. -->
<script lang="ts">
  import type { Command } from '../../src-preload/contract/targets.ts';
  import { CHANGE_KINDS, CHANGE_WORDS, doubtsOf, registrationText } from '../../src-preload/shared/change-words.ts';
  import { lonLatText, pixelText } from '../../src-preload/shared/target-list.ts';
  import { count, utcMinute } from '../../src-preload/shared/words.ts';
  import ClassName from '../components/ClassName.svelte';
  import Notice from '../components/Notice.svelte';
  import VirtualList from '../components/VirtualList.svelte';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { change } from '../labelling/commands.ts';
  import { labellingKeys } from '../labelling/keys.ts';
  import LabelDialog from '../labelling/LabelDialog.svelte';
  import { accepting } from '../scenes/decisions.ts';
  import { flipped } from '../scenes/scene-map.svelte.ts';
  import { session, showScene } from '../scenes/session.svelte.ts';
  import type { Compared } from './compared.svelte.ts';
  import { classNameOf, idsOf, LOOKS } from './marks.ts';
  import { siteState } from './state.svelte.ts';

  const ALWAYS_SHOWN = ['arrived', 'departed', 'changed-class', 'unchanged'];

  let { compared }: { compared: Compared } = $props();

  const remembered = siteState();
  const { comparison, listed, selected, earlier, later } = $derived(compared);
  const index = $derived(listed.indexOf(selected!));
  const kinds = $derived(CHANGE_KINDS.filter((kind) => comparison?.tally[kind] ?? ALWAYS_SHOWN.includes(kind)));

  /** One that has left the list is followed by the one that took its place. */
  let lastIndex = 0;
  $effect(() => void (index >= 0 && (lastIndex = index)));
  const step = (by: number): void =>
    compared.open(listed[index < 0 ? Math.min(lastIndex, listed.length - 1) : index + by]);

  const selectedIds = $derived(selected ? idsOf(selected) : []);
  const apply = (command: Command, ids = selectedIds): unknown => ids.length > 0 && change(ids, command);

  async function chooseLabel(): Promise<void> {
    const ids = selectedIds;
    const title = ids.length > 1 ? 'Label it in both passes' : 'Label 1 target';
    const name = ids.length > 0 && (await openDialog(LabelDialog, { title }));
    if (name) apply({ kind: 'label', name }, ids);
  }

  function openInScenes(side: 'fromId' | 'toId'): void {
    const [pass, grid] = side === 'fromId' ? [earlier, compared.earlierGrid] : [later, compared.laterGrid];
    if (!selected || !pass || !grid) return;
    const centre = grid.toPixel(selected.at);
    session().views[pass.id] = { center: flipped(centre), resolution: compared.view.getResolution()! / grid.pixelM };
    Object.assign(session(), { targetId: selected[side] ?? undefined, panel: 'targets' });
    showScene(pass.id);
  }

  /** They rest while the counts hide the selection. */
  const decidingKeys = [
    ...labellingKeys(apply, chooseLabel),
    { keys: 'a', title: 'Accept the prediction, where there is no label', run: () => apply(accepting()) },
    { keys: ['Delete', 'Backspace'], title: 'Take the label off', run: () => apply({ kind: 'label', name: null }) },
  ];
  useShortcuts('Changes', [
    { keys: 'j', title: 'Next change', repeats: true, run: () => step(1) },
    { keys: 'k', title: 'Previous change', repeats: true, run: () => step(-1) },
    ...decidingKeys.map((key) => ({ ...key, when: () => remembered.sitePage === 'passes' })),
  ]);
</script>

<div class="toolbar">
  <label class="row grow">
    <h2 class="eyebrow">Changes since</h2>
    <select
      class="grow"
      value={earlier?.id}
      onchange={({ currentTarget }) => (remembered.earlierId = Number(currentTarget.value))}
    >
      {#each compared.before.toReversed() as { id, time } (id)}<option value={id}>
          {utcMinute(time).slice(0, -4)}
        </option>{/each}
    </select>
  </label>
</div>
{#if compared.error}
  <div class="part"><Notice tone="bad">{compared.error}</Notice></div>
{:else if !comparison}
  <p class="part muted">Comparing…</p>
{:else}
  <div class="part stack">
    <div class="kinds" role="group" aria-label="Kind of change">
      {#each kinds as kind (kind)}
        <button
          aria-pressed={remembered.listed === kind}
          onclick={() => (remembered.listed = remembered.listed === kind ? 'moves' : kind)}
        >
          <strong class={comparison.tally[kind] ? LOOKS[kind].tone : 'muted'}>
            {count(comparison.tally[kind] ?? 0)}
          </strong>
          {CHANGE_WORDS[kind]}
        </button>
      {/each}
    </div>
    <p class="small muted">{registrationText(comparison)}</p>
    {#each doubtsOf(comparison) as doubt (doubt)}<Notice tone="warn">{doubt}</Notice>{/each}
  </div>
  {#if listed.length === 0}
    <p class="part muted grow">
      {!comparison.searched
        ? 'Press D to detect.'
        : remembered.listed === 'moves'
          ? 'Nothing arrived, departed or changed class.'
          : 'None.'}
    </p>
  {:else}
    <VirtualList label="Changes" items={listed} rowPx={44} current={index} onpick={(mark) => compared.open(mark)}>
      {#snippet row({ change, classId, formerClassId, lon, lat, box, isConfirmed })}
        <div class="grow">
          <div class="row">
            {#if formerClassId !== null}<ClassName name={classNameOf(formerClassId)} /> →{/if}
            <ClassName name={classNameOf(classId)} />
            {#if classId !== null && !isConfirmed}<span class="small muted">predicted</span>{/if}
          </div>
          <div class="small muted truncate">{lon === null ? pixelText(box) : lonLatText({ lon, lat: lat! })}</div>
        </div>
        <span class={['badge', LOOKS[change].tone]}>{LOOKS[change].sign} {CHANGE_WORDS[change]}</span>
      {/snippet}
    </VirtualList>
  {/if}
  <section class="part stack selected" aria-label="Selected change">
    {#if selected}
      <p class="small">{LOOKS[selected.change].meaning}</p>
      <div class="row">
        <button class="grow" onclick={chooseLabel}>Label… <kbd aria-hidden="true">L</kbd></button>
        <button
          class="grow"
          title="It is then fixed clutter, in every pass"
          onclick={() => apply({ kind: 'mark', decision: 'not-target' })}
        >
          Not a target <kbd aria-hidden="true">X</kbd>
        </button>
      </div>
      <div class="row">
        <button class="grow" onclick={() => openInScenes('fromId')}>Before in Scenes</button>
        <button class="grow" onclick={() => openInScenes('toId')}>After in Scenes</button>
      </div>
    {:else}
      <p class="small muted">Pick a change, or press <kbd>J</kbd>, to see its before and after.</p>
    {/if}
  </section>
{/if}

<style>
  .part {
    padding: 10px 12px;
    border-bottom: 1px solid var(--line);
  }
  .selected {
    gap: 8px;
    border-block: 1px solid var(--line);
    border-bottom: 0;
  }
  .kinds {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 4px;
  }
  .kinds button {
    justify-content: start;
    font-weight: 400;
  }
</style>

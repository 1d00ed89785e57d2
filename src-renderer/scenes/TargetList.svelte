<!-- @component A scene's detections and boxes, filtered and sorted, with what can be done to all of them at once. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Lightbulb from '@lucide/svelte/icons/lightbulb';
  import { untrack } from 'svelte';
  import ExportLabelsDialog from '../labelling/ExportLabelsDialog.svelte';
  import ActionMenu from '../components/ActionMenu.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { fileName } from '../core/format.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
  import type { Command } from '../../src-preload/contract/targets.ts';
  import { change } from '../labelling/commands.ts';
  import LabelDialog from '../labelling/LabelDialog.svelte';
  import { suggestionsAmong } from '../../src-preload/shared/suggestions.ts';
  import { selectionText } from '../../src-preload/shared/target-list.ts';
  import type { Geometry } from '../../src-preload/shared/terms.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { accepting } from './decisions.ts';
  import ExportTargetsDialog from './ExportTargetsDialog.svelte';
  import { canAccept, idSetOf } from './listing.ts';
  import { session } from './session.svelte.ts';
  import TargetFilter from './TargetFilter.svelte';
  import TargetRow from './TargetRow.svelte';
  import { TargetViews } from './target-views.svelte.ts';
  import type { Targets } from './targets.svelte.ts';
  import VirtualList from '../components/VirtualList.svelte';

  type Action = { title: string; count: number; run: () => unknown };

  let { targets, path, geometry }: { targets: Targets; path: string; geometry: Geometry } = $props();

  const views = new TargetViews(untrack(() => targets.sceneId));
  const { listed, saved, selected, chosen, suggested } = $derived(targets);
  const chosenIds = $derived(new Set((chosen.length > 0 ? chosen : [selected]).map((target) => target?.id)));
  const { job, search, unscored } = $derived(saved);
  const idsOf = (test: (target: SceneTarget) => boolean = () => true): number[] =>
    listed.filter(test).map(({ id }) => id);

  /** The targets are those that were listed when it was asked for, whatever a search adds while the name is typed. */
  async function labelAll(ids: number[], replaced = 0): Promise<void> {
    const title = `Label ${counted(ids.length, 'target')}${replaced > 0 ? `, replacing ${counted(replaced, 'label')}` : ''}`;
    const name = await openDialog(LabelDialog, { title });
    if (name) await change(ids, { kind: 'label', name, keepLabels: replaced === 0 });
  }

  function exportListed(): unknown {
    const { kind, ...filter } = session().filter;
    const className = kind === 'any' ? undefined : kind === 'unknown' ? null : classes.byId.get(kind)?.name;
    const selection = selectionText(suggested ? { state: 'all', suggested: true } : { ...filter, className });
    const name = fileName(path).replace(/\.\w+$/, '');
    return openDialog(ExportTargetsDialog, { sceneIds: [targets.sceneId], ids: idsOf(), selection, name });
  }

  /** Ctrl adds a row to those chosen or takes it out, and Shift adds all from the last one. */
  function pick(target: SceneTarget, { ctrlKey, metaKey, shiftKey }: Partial<MouseEvent> = {}): void {
    if (!(ctrlKey || metaKey || shiftKey) || targets.index < 0) return targets.select(target, { stepping: true });
    const [from, to] = [targets.index, listed.indexOf(target)].sort((a, b) => a - b);
    const isChosen = ({ id }: SceneTarget, index: number): boolean =>
      shiftKey ? chosenIds.has(id) || (index >= from && index <= to) : chosenIds.has(id) !== (id === target.id);
    targets.choose(listed.filter(isChosen), target);
  }

  function extend(by: 1 | -1): void {
    const next = listed[targets.index + by] as SceneTarget | undefined;
    if (next) pick(next, { shiftKey: true });
  }

  function toggleSuggestions(): void {
    if (suggested) return void (targets.suggested = undefined);
    const found = suggestionsAmong(saved.all, (id) => classes.byId.get(id)?.train ?? 0);
    if (found.length > 0) targets.suggested = idSetOf(found);
    else if (status.project?.live) toast('Nothing here is left to teach.');
    else toast('No model is live yet, so any target that you label will teach the first.');
  }

  useShortcuts('The list of targets', [
    { keys: 'Shift+j', title: 'Choose the next target too', repeats: true, run: () => extend(1) },
    { keys: 'Shift+k', title: 'Choose the previous target too', repeats: true, run: () => extend(-1) },
    {
      keys: '$mod+a',
      title: 'Choose all that are listed',
      run: () => targets.choose(listed, listed[Math.max(targets.index, 0)]),
    },
    { keys: 'i', title: 'List what would teach the most, or go back', run: toggleSuggestions },
    { keys: 'e', title: 'Export the list, or save its briefing', run: exportListed },
  ]);

  const actions = $derived.by(() => {
    const applying = (title: string, ids: number[], command: Command): Action => ({
      title,
      count: ids.length,
      run: () => change(ids, command),
    });
    const unlabelled = idsOf(({ classId }) => classId === null);
    const labelCount = listed.length - unlabelled.length;
    const untaught = idsOf(({ how, teaches }) => how === 'accepted' && !teaches);
    return [
      applying('Accept the predictions', idsOf(canAccept), accepting()),
      { title: 'Label as…', count: unlabelled.length, run: () => labelAll(unlabelled) },
      session().filter.state === 'dismissed'
        ? applying('Restore', idsOf(), { kind: 'label', name: null })
        : applying(
            'Dismiss the undecided',
            idsOf(({ decision }) => decision === 'open'),
            { kind: 'mark', decision: 'not-target' },
          ),
      applying('Send the accepted to training', untaught, { kind: 'teach' }),
      {
        title: 'Label all, replacing labels…',
        count: labelCount && listed.length,
        run: () => labelAll(idsOf(), labelCount),
      },
      { title: 'Export, or save a briefing…', count: listed.length, run: exportListed },
      { title: "Export the project's labels…", run: () => openDialog(ExportLabelsDialog, {}) },
    ];
  });
</script>

<div class="head stack">
  {#if job}
    <div class="row small">
      {job.stage}
      <progress class="grow" aria-label="Detection" value={job.fraction ?? 0}></progress>
      <button class="quiet accent" onclick={() => attempt(() => api.app.cancel({ jobId: job.id }))}>Stop</button>
    </div>
  {:else if unscored > 0}
    <Notice>
      The live model has not seen {counted(unscored, 'detection')}.
      {#snippet action()}<button onclick={() => saved.score()}>Name them</button>{/snippet}
    </Notice>
  {/if}
  {#if !job && search?.complete === false}
    <Notice tone="warn">The last search stopped before the end of the scene.</Notice>
  {/if}
  {#if saved.all.length > 0}
    {#if suggested}
      <p class="small muted">
        The model is least sure of these, so they would teach it the most. Check each: <kbd>⇧T</kbd> sends it to
        training, and
        <kbd>L</kbd> gives another class.
      </p>
    {:else}
      <TargetFilter targets={saved.all} />
    {/if}
    <div class="row small tools">
      <span class="grow truncate" role="status" aria-label="Listed">
        {targets.index < 0 ? '' : `${count(targets.index + 1)} of `}{counted(listed.length, 'target')}
      </span>
      <button
        class="icon"
        title="Suggest what would teach the most (I)"
        aria-label="Suggest what would teach the most"
        aria-pressed={suggested !== undefined}
        onclick={toggleSuggestions}
      >
        <Lightbulb size={15} />
      </button>
      <button
        class="icon"
        title="Export the list, or save its briefing (E)"
        aria-label="Export the list"
        onclick={exportListed}
      >
        <Download size={15} />
      </button>
      <ActionMenu title="All listed" {actions} />
    </div>
  {/if}
</div>
{#if listed.length > 0}
  <VirtualList
    label="Targets"
    items={listed}
    rowPx={54}
    current={targets.index}
    isChosen={({ id }) => chosenIds.has(id)}
    onpick={pick}
  >
    {#snippet row(target)}<TargetRow {target} {views} {geometry} />{/snippet}
  </VirtualList>
{:else if !job && saved.byId}
  <p class="empty muted">
    {#if saved.all.length > 0}
      No target matches the filters.
    {:else if search?.complete}
      The search found nothing. Try a higher sensitivity, or wider limits on size.
    {:else}
      Nothing is boxed in this scene yet. Press <kbd>D</kbd> to detect targets, or <kbd>B</kbd> to draw boxes.
    {/if}
  </p>
{/if}

<style>
  .head {
    flex: none;
    gap: 4px;
    padding: 8px 12px 4px;
  }
  .head :global([role='group'] button) {
    padding: 0 4px;
  }
  .tools {
    gap: 4px;
  }
  .empty {
    padding: 16px 24px;
    text-align: center;
  }
</style>

<!-- @component A scene's detections and boxes, filtered and sorted, with what can be done to all of them at once. -->
<script lang="ts">
  import ExportLabelsDialog from '../labelling/ExportLabelsDialog.svelte';
  import ActionMenu from '../components/ActionMenu.svelte';
  import ClassName from '../components/ClassName.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { fileName } from '../core/format.ts';
  import { pickPaths } from '../components/pick-paths.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
  import type { Command } from '../../src-preload/contract/targets.ts';
  import { change } from '../labelling/commands.ts';
  import LabelDialog from '../labelling/LabelDialog.svelte';
  import { DECISION_WORDS } from '../labelling/words.ts';
  import { accepting } from './decisions.ts';
  import { canAccept, classIdOf, isUnknown, possibleIdOf } from './listing.ts';
  import { session } from './session.svelte.ts';
  import TargetFilter from './TargetFilter.svelte';
  import type { Targets } from './targets.svelte.ts';
  import VirtualList from '../components/VirtualList.svelte';

  type Action = { title: string; count: number; run: () => unknown };

  let { targets, path }: { targets: Targets; path: string } = $props();

  const { listed, saved } = $derived(targets);
  const { job, search, unscored } = $derived(saved);
  const idsOf = (test: (target: SceneTarget) => boolean = () => true): number[] =>
    listed.filter(test).map(({ id }) => id);

  /** The targets are those that were listed when it was asked for, whatever a search adds while the name is typed. */
  async function labelAll(ids: number[], replaced = 0): Promise<void> {
    const title = `Label ${counted(ids.length, 'target')}${replaced > 0 ? `, replacing ${counted(replaced, 'label')}` : ''}`;
    const name = await openDialog(LabelDialog, { title });
    if (name) await change(ids, { kind: 'label', name, keepLabels: replaced === 0 });
  }

  async function exportAs(extension: string): Promise<void> {
    const [ids, suggestedName] = [idsOf(), `${fileName(path).replace(/\.\w+$/, '')}-targets.${extension}`];
    const [out] = await pickPaths({ title: 'Export targets', mode: 'save', extension, suggestedName });
    if (!out) return;
    await api.scenes.exportTargets({ id: targets.sceneId, path: out, ids });
    toast(`Exported ${counted(ids.length, 'target')} to ${out}.`);
  }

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
      applying('Use the accepted for training', untaught, { kind: 'role', role: 'train' }),
      {
        title: 'Label all, replacing labels…',
        count: labelCount && listed.length,
        run: () => labelAll(idsOf(), labelCount),
      },
      { title: 'Export as CSV…', count: listed.length, run: () => exportAs('csv') },
      { title: 'Export as GeoJSON…', count: listed.length, run: () => exportAs('geojson') },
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
    <TargetFilter targets={saved.all} />
    <div class="row small">
      <span class="grow" role="status" aria-label="Listed">
        {targets.index < 0 ? '' : `${count(targets.index + 1)} of `}{counted(listed.length, 'target')}
      </span>
      <ActionMenu title="All listed" {actions} />
    </div>
  {/if}
</div>
{#if listed.length > 0}
  <VirtualList
    label="Targets"
    items={listed}
    rowPx={26}
    current={targets.index}
    onpick={(target) => targets.select(target, { stepping: true })}
  >
    {#snippet row(target)}
      {const { decision, origin, how, strength } = $derived(target)}
      {const name = $derived(classes.byId.get(classIdOf(target) ?? -1)?.name)}
      {const possible = $derived(classes.byId.get(possibleIdOf(target) ?? -1))}
      <span class="grow row">
        {#if name !== undefined}
          <ClassName {name} />
        {:else if possible}
          <span class="badge accent">possibly</span><ClassName name={possible.name} />
        {:else if isUnknown(target)}
          <span class="badge warn">unknown</span>
        {:else}
          <span class="muted">
            {decision !== 'open' ? DECISION_WORDS[decision] : origin === 'detected' ? 'Object' : 'Box'}
          </span>
        {/if}
      </span>
      {#if decision === 'labelled'}
        <span class={['badge', how !== 'accepted' && 'good']}>{how === 'accepted' ? how : decision}</span>
      {:else if name !== undefined}
        <span class="small muted">predicted</span>
      {/if}
      <span class="strength small muted number">{strength === null ? origin : `${strength.toFixed(1)} dB`}</span>
    {/snippet}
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
    gap: 6px;
    padding: 10px 12px 6px;
  }
  .strength {
    width: 52px;
  }
  .empty {
    padding: 16px 24px;
    text-align: center;
  }
</style>

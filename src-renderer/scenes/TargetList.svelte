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
  import { acceptAll, canAccept, chooseLabel, dismiss, label, restore } from './decisions.ts';
  import { classIdOf, isUnknown } from './marks.ts';
  import { session } from './session.svelte.ts';
  import TargetFilter from './TargetFilter.svelte';
  import type { Targets } from './targets.svelte.ts';
  import VirtualList from '../components/VirtualList.svelte';

  let { targets, path }: { targets: Targets; path: string } = $props();

  const { listed, detections } = $derived(targets);
  const { job, search, unscored } = $derived(detections);
  const acceptable = $derived(listed.filter(canAccept));
  const open = $derived(listed.filter(({ state }) => state === 'open'));
  const detectionIds = $derived(listed.map(({ detectionId }) => detectionId).filter((id) => id !== undefined));

  async function labelAll(): Promise<void> {
    const marks = listed;
    const name = await chooseLabel(marks);
    if (name) label(targets, marks, name);
  }

  async function exportAs(extension: string): Promise<void> {
    const suggestedName = `${fileName(path).replace(/\.\w+$/, '')}-detections.${extension}`;
    const [out] = await pickPaths({ title: 'Export detections', mode: 'save', extension, suggestedName });
    if (!out) return;
    await api.detections.exportFile({ id: targets.sceneId, path: out, detectionIds });
    toast(`Exported ${counted(detectionIds.length, 'detection')} to ${out}.`);
  }

  const actions = $derived([
    { title: 'Accept the predictions', count: acceptable.length, run: () => acceptAll(targets, acceptable) },
    { title: 'Label as…', count: listed.length, run: labelAll },
    session().filter.state === 'dismissed'
      ? { title: 'Restore', count: listed.length, run: () => restore(listed) }
      : { title: 'Dismiss the unlabelled', count: open.length, run: () => dismiss(targets, open) },
    { title: 'Export detections as CSV…', count: detectionIds.length, run: () => exportAs('csv') },
    { title: 'Export detections as GeoJSON…', count: detectionIds.length, run: () => exportAs('geojson') },
    { title: "Export the project's labels…", run: () => openDialog(ExportLabelsDialog, {}) },
  ]);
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
      {#snippet action()}<button onclick={() => detections.score()}>Name them</button>{/snippet}
    </Notice>
  {/if}
  {#if !job && search?.complete === false}
    <Notice tone="warn">The last search stopped before the end of the scene.</Notice>
  {/if}
  {#if targets.all.length > 0}
    <TargetFilter marks={targets.all} />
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
    onpick={(mark) => targets.select(mark, { stepping: true })}
  >
    {#snippet row(mark)}
      {const name = $derived(classes.byId.get(classIdOf(mark) ?? -1)?.name)}
      <span class="grow row">
        {#if name !== undefined}<ClassName {name} />{:else if isUnknown(mark)}<span class="badge warn">
            unknown
          </span>{:else}
          <span class="muted">{mark.remark ?? (mark.chipId === undefined ? 'Object' : 'Box')}</span>
        {/if}
      </span>
      {#if mark.classId !== null}<span class="badge good">labelled</span>{:else if name !== undefined}<span
          class="small muted"
        >
          predicted
        </span>{/if}
      <span class="strength small muted number">
        {mark.strength === undefined ? '' : `${mark.strength.toFixed(1)} dB`}
      </span>
    {/snippet}
  </VirtualList>
{:else if !job}
  <p class="empty muted">
    {#if targets.all.length > 0}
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
    width: 48px;
  }
  .empty {
    padding: 16px 24px;
    text-align: center;
  }
</style>

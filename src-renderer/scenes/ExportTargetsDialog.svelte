<!-- @component Saves the targets of some scenes, or just those with `ids`, as a briefing, a map or a table. -->
<script lang="ts">
  import type { TargetExportRequest, TargetExportResult } from '../../src-preload/contract/target-list.ts';
  import { unlocatedText } from '../../src-preload/shared/target-list.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import Dialog from '../components/Dialog.svelte';
  import JobProgress from '../components/JobProgress.svelte';
  import { pickPaths } from '../components/pick-paths.ts';
  import Rejections from '../components/Rejections.svelte';
  import Segmented from '../components/Segmented.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { toast } from '../core/toasts.svelte.ts';
  import { session } from './session.svelte.ts';

  const FORMATS = {
    html: {
      title: 'Briefing',
      holds: 'One page to send or print: the scene, counts, changes and a card for each target',
    },
    kmz: { title: 'KMZ', holds: 'For Google Earth, with outlines and a picture of each target' },
    geojson: { title: 'GeoJSON', holds: 'For a GIS, with the footprint of each target' },
    csv: { title: 'CSV', holds: 'For a spreadsheet, with a row for each target' },
  };

  /** `sceneIds` are in order of time. It closes with the path that was saved. */
  type Props = Closable<string> & Pick<TargetExportRequest, 'sceneIds' | 'ids' | 'selection'> & { name: string };

  let { sceneIds, ids, selection, name, close }: Props = $props();

  const remembered = session().export;
  let [title, summary] = $state(['', '']);
  let isLatest = $state(true);
  let incomplete = $state<TargetExportResult>();

  async function save(): Promise<void> {
    const extension = remembered.format;
    const suggestedName = `${name.replace(/[\\/:*?"<>|]/g, '-')}-${extension === 'html' ? 'briefing' : 'targets'}.${extension}`;
    const [path] = await pickPaths({ title: 'Export targets', mode: 'save', extension, suggestedName });
    if (!path) return;
    const request = { path, sceneIds: sceneIds.slice(isLatest ? -1 : 0), ids, selection, title, summary };
    const result = await api.targetList.export({ ...request, analyst: remembered.analyst });
    toast(`Exported ${counted(result.targets, 'target')} to ${path}. ${unlocatedText(path, result.unlocated) ?? ''}`);
    if (result.rejected.length > 0) incomplete = result;
    else close(path);
  }
</script>

<Dialog title={ids ? `Export ${counted(ids.length, 'target')}` : `Export ${name}`} {close} onsubmit={save}>
  {#if ids}
    <p>Exactly the list on the screen{selection ? `: ${selection}` : ''}.</p>
  {:else if sceneIds.length > 1}
    <Segmented
      label="Passes"
      options={[
        [true, 'This pass'],
        [false, `All ${sceneIds.length} up to it`],
      ]}
      bind:value={isLatest}
    />
  {/if}
  <div role="radiogroup" aria-label="Format">
    {#each Object.entries(FORMATS) as [value, { title, holds }] (value)}
      <label class="format">
        <input
          type="radio"
          name="format"
          {value}
          bind:group={remembered.format}
          data-autofocus={value === remembered.format || undefined}
        />
        <strong>{title}</strong>
        <span class="muted">{holds}</span>
      </label>
    {/each}
  </div>
  {#if remembered.format === 'html' || remembered.format === 'kmz'}
    <label class="field">Title <input placeholder={name} bind:value={title} /></label>
    <label class="field">
      Summary <textarea rows="3" placeholder="What the reader should know first" bind:value={summary}></textarea>
    </label>
  {/if}
  <label class="field">Analyst <input placeholder={status.user} bind:value={remembered.analyst} /></label>
  <JobProgress />
  <Rejections
    title="These scenes could not be read, so their targets have no position or picture"
    rejections={incomplete?.rejected ?? []}
  />
  {#snippet actions()}
    <button type="button" onclick={() => close()}>{incomplete ? 'Close' : 'Cancel'}</button>
    <button class="primary">Choose where…</button>
  {/snippet}
</Dialog>

<style>
  .format {
    display: grid;
    grid-template-columns: auto 68px 1fr;
    align-items: baseline;
    gap: 8px;
    padding: 4px 0;
  }
</style>

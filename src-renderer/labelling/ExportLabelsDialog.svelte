<script lang="ts">
  import type { LabelExportResult } from '../../src-preload/contract/labels.ts';
  import type { LabelFormat } from '../../src-preload/shared/terms.ts';
  import Dialog from '../components/Dialog.svelte';
  import JobProgress from '../components/JobProgress.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { exportNotes } from '../../src-preload/shared/import-words.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { pickPaths } from '../components/pick-paths.ts';
  import { status } from '../core/status.svelte.ts';
  import { toast } from '../core/toasts.svelte.ts';
  import Rejections from '../components/Rejections.svelte';

  const FORMATS: Record<LabelFormat, { title: string; holds: string; extension?: string }> = {
    folders: { title: 'Class folders', holds: 'The chips as images, a folder for each class' },
    voc: { title: 'Pascal VOC', holds: 'Images, each with an XML file' },
    coco: { title: 'COCO', holds: 'Images, with train.json and test.json' },
    yolo: { title: 'YOLO', holds: 'Images, their upright boxes and data.yaml' },
    'yolo-obb': { title: 'YOLO OBB', holds: 'Images, their oriented boxes and data.yaml' },
    dota: { title: 'DOTA', holds: 'Images, each with a text file of oriented boxes' },
    csv: { title: 'CSV', holds: 'One table of sources, classes, roles and boxes', extension: 'csv' },
    geojson: { title: 'GeoJSON', holds: 'Outlines on the map, for a GIS', extension: 'geojson' },
  };

  let { close }: Closable = $props();
  let format = $state<LabelFormat>('folders');
  let keepOriginals = $state(false);
  const isSet = $derived(format !== 'folders' && !FORMATS[format].extension);
  let incomplete = $state<LabelExportResult>();

  async function save(): Promise<void> {
    const { extension } = FORMATS[format];
    const suggestedName = `${status.project?.name}-${extension ? `labels.${extension}` : format}`;
    const title = extension ? 'Save the labels' : 'Name a new folder for the labels';
    const [path] = await pickPaths({ title, mode: 'save', extension, suggestedName });
    if (!path) return;
    // The picker has asked before naming a file that exists.
    const result = await api.labels.export({ format, path, overwrite: true, keepOriginals });
    toast([`Exported ${counted(result.labels, 'label')} to ${path}`, ...exportNotes(result)].join('. '));
    if (result.rejected.length > 0) incomplete = result;
    else close();
  }
</script>

<Dialog title="Export labels" {close} onsubmit={save}>
  <p>Every labelled chip in the project, with its role.</p>
  <div role="radiogroup" aria-label="Format">
    {#each Object.entries(FORMATS) as [value, { title, holds }] (value)}
      <label>
        <input
          type="radio"
          name="format"
          {value}
          bind:group={format}
          data-autofocus={value === 'folders' || undefined}
        />
        <strong>{title}</strong>
        <span class="muted">{holds}</span>
      </label>
    {/each}
  </div>
  <label class={['row', { muted: !isSet }]} title="Most training tools open only 8-bit pictures">
    <input type="checkbox" bind:checked={keepOriginals} disabled={!isSet} />
    Copy the source files as they are, and make no 8-bit pictures
  </label>
  <JobProgress />
  <Rejections title="These sources could not be read" rejections={incomplete?.rejected ?? []} />
  {#snippet actions()}
    <button type="button" onclick={() => close()}>{incomplete ? 'Close' : 'Cancel'}</button>
    <button class="primary">Choose where…</button>
  {/snippet}
</Dialog>

<style>
  [role='radiogroup'] label {
    display: grid;
    grid-template-columns: auto 88px 1fr;
    align-items: center;
    gap: 8px;
    padding: 5px 0;
  }
</style>

<!-- @component Previews what the folders say, lets the analyst override it, and imports. -->
<script lang="ts">
  import type { ImportPreview, ImportRequest, PreviewRequest } from '../../src-preload/contract/imports.ts';
  import type { ReadOptions, Role } from '../../src-preload/shared/terms.ts';
  import Dialog from '../components/Dialog.svelte';
  import JobProgress from '../components/JobProgress.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { openDialog, type Closable } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { ensureProject } from '../core/project.ts';
  import { query } from '../core/query.svelte.ts';
  import { wasCancelled } from '../core/toasts.svelte.ts';
  import GeometryFields from '../components/GeometryFields.svelte';
  import ImportMapping from './ImportMapping.svelte';
  import ImportOutcome from './ImportOutcome.svelte';
  import Rejections from '../components/Rejections.svelte';

  let { paths, close }: { paths: string[] } & Closable = $props();

  let labelling = $state<'folders' | 'own' | 'none' | 'one'>('folders');
  let name = $state('');
  let role = $state<Role | ''>('');
  let options = $state.raw<ReadOptions>({});
  let running = $state(false);
  let wasStopped = $state(false);

  const label = $derived({ folders: undefined, own: undefined, none: null, one: name.trim() || null }[labelling]);
  const request: ImportRequest = $derived({
    paths,
    label,
    role: role || undefined,
    classFolders: labelling === 'own' ? 'always' : 'if-flat',
  });

  /** Stops the reading of files for a preview that nobody will see. */
  let previewing = new AbortController();
  $effect(() => () => previewing.abort());
  const ask = (more: Partial<PreviewRequest>): Promise<ImportPreview> | undefined =>
    running ? undefined : api.imports.preview({ ...request, ...more }, { signal: previewing.signal });
  // Reading a large set takes a while, and its names tell most of it at once.
  const [firstLook, check] = [query(() => ask({ byNames: true })), query(() => ask({ options }))];
  const isChecked = $derived(check.value !== undefined && !check.loading);
  const preview = $derived(isChecked ? check : firstLook);
  const isEmpty = $derived.by(() => {
    const found = preview.value;
    return found !== undefined && found.groups.length + found.imported + found.duplicates === 0;
  });

  async function run(): Promise<void> {
    [running, wasStopped] = [true, false];
    previewing.abort();
    previewing = new AbortController();
    try {
      await ensureProject();
      const result = await api.imports.run({ ...request, options });
      close();
      void openDialog(ImportOutcome, { result });
    } catch (error) {
      wasStopped = wasCancelled(error);
      throw error;
    } finally {
      running = false;
    }
  }
</script>

<Dialog title="Import" size="medium" {close} onsubmit={run}>
  <p class="muted paths">{paths[0]}{paths.length > 1 ? ` and ${counted(paths.length - 1, 'other')}` : ''}</p>
  <fieldset class="stack" disabled={running}>
    <div class="choices">
      <label class="field">
        Labels
        <select bind:value={labelling}>
          <option value="folders">From folders and annotations</option>
          <option value="own">{paths.length > 1 ? 'Each chosen folder' : 'This folder'} is a class</option>
          <option value="none">Leave unlabelled</option>
          <option value="one">One class for all</option>
        </select>
      </label>
      <label class="field">
        Role
        <select bind:value={role}>
          <option value="">From folders, else automatic</option>
          <option value="train">All for training</option>
          <option value="test">All for testing</option>
        </select>
      </label>
      {#if labelling === 'one'}
        <label class="field">
          Class name
          <input required pattern=".*\S.*" list="import-classes" bind:value={name} />
          <datalist id="import-classes">
            {#each classes.all as { id, name } (id)}<option value={name}></option>{/each}
          </datalist>
        </label>
      {/if}
    </div>
    <details>
      <summary>Geometry, where the files do not state it</summary>
      <GeometryFields bind:options />
    </details>
  </fieldset>
  {#if wasStopped}<Notice>The import was cancelled. Nothing was imported.</Notice>{/if}
  {#if preview.error}
    <Notice tone="bad">{preview.error}</Notice>
  {:else if preview.value}
    {const { groups, scenes, detections, duplicates, rejected } = $derived(preview.value)}
    {#if !isEmpty}
      {#if groups.length > 0}<ImportMapping {groups} />{/if}
      {#if scenes + detections > 0}
        <p>
          {counted(scenes, 'new scene')}{detections > 0 ? `, and ${counted(detections, 'detection')} to review` : ''}.
          {#if detections > 0}<span class="muted">Detections teach nothing until you label them.</span>{/if}
        </p>
      {/if}
      {#if duplicates > 0}<p>{counted(duplicates, 'duplicate')} will not be added again.</p>{/if}
      {#if groups.some((group) => group.label !== null && !group.role)}
        <p class="muted small">Automatic: about a fifth of each class is set aside for testing.</p>
      {/if}
    {:else}
      <Notice tone="warn">There is no imagery here. Choose another folder.</Notice>
    {/if}
    <Rejections title="{counted(rejected.length, 'item')} will be left out" rejections={rejected} />
    {#if !isChecked}<p class="muted" role="status">These counts go by names. Checking the files…</p>{/if}
  {:else if !running}
    <p class="muted">Looking through the files…</p>
  {/if}
  {#snippet actions()}
    {#if running}
      <div class="grow"><JobProgress /></div>
    {:else}
      <button type="button" onclick={() => close()}>Cancel</button>
      <button class="primary" data-autofocus disabled={isEmpty}>Import</button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .paths {
    overflow-wrap: anywhere;
  }
  .choices {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 12px;
  }
</style>

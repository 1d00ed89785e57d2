<script lang="ts">
  import type { ReportFormat } from '../../src-preload/shared/terms.ts';
  import Dialog from '../components/Dialog.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { pickPaths } from '../components/pick-paths.ts';
  import { status } from '../core/status.svelte.ts';
  import { toast } from '../core/toasts.svelte.ts';

  const FORMATS: [ReportFormat, string, string][] = [
    ['html', 'The whole review', 'One HTML page that opens anywhere. It names files, but holds no imagery.'],
    ['csv', 'The matrix as a table', 'CSV, with recall and precision.'],
    ['svg', 'The matrix as a picture', 'SVG, for a slide or a paper.'],
  ];

  let { version, close }: { version: number } & Closable = $props();
  let format = $state<ReportFormat>('html');

  async function save(): Promise<void> {
    const suggestedName = `${status.project?.name}-v${version}.${format}`;
    const [path] = await pickPaths({ title: 'Save the report', mode: 'save', extension: format, suggestedName });
    if (!path) return;
    await api.models.saveReport({ version, format, path });
    toast(`Saved ${path}`);
    close();
  }
</script>

<Dialog title="Report on v{version}" {close} onsubmit={save}>
  {#each FORMATS as [value, title, meaning] (value)}
    <label class="row">
      <input type="radio" name="format" {value} bind:group={format} />
      <span>{title}<br /><span class="muted small">{meaning}</span></span>
    </label>
  {/each}
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" data-autofocus>Choose where…</button>
  {/snippet}
</Dialog>

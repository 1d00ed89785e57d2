<script lang="ts">
  import { MODEL_EXTENSION } from '../../src-preload/shared/constants.ts';
  import Dialog from '../components/Dialog.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { pickPaths } from '../components/pick-paths.ts';
  import { status } from '../core/status.svelte.ts';
  import { toast } from '../core/toasts.svelte.ts';

  let { version, close }: { version: number } & Closable = $props();

  async function save(): Promise<void> {
    const suggestedName = `${status.project?.name}-v${version}.${MODEL_EXTENSION}`;
    const [path] = await pickPaths({
      title: 'Save the model',
      mode: 'save',
      extension: MODEL_EXTENSION,
      suggestedName,
    });
    if (!path) return;
    const { warning } = await api.models.exportFile({ version, path });
    toast(`Exported v${version} to ${path}${warning ? `. ${warning}` : ''}`);
    close();
  }
</script>

<Dialog title="Export v{version}" {close} onsubmit={save}>
  <p>The model becomes one file, which another project can import, approve and keep growing.</p>
  <Notice tone="warn">
    <strong>A model file is as sensitive as the imagery.</strong> It holds no chip, but what it learned of a small class comes
    close to that class's chips.
  </Notice>
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" data-autofocus>Choose where…</button>
  {/snippet}
</Dialog>

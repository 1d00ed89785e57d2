<script lang="ts">
  import { counted } from '../../src-preload/shared/words.ts';
  import Dialog from '../components/Dialog.svelte';
  import JobProgress from '../components/JobProgress.svelte';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { toast } from '../core/toasts.svelte.ts';

  let { chips, close }: { chips: number } & Closable = $props();

  async function erase(): Promise<void> {
    const erased = await api.targets.erase();
    close();
    toast(`Erased ${counted(erased, 'chip')} from the project.`);
  }
</script>

<Dialog title="Erase removed imagery" {close} onsubmit={erase}>
  <p>
    The project still holds the pixels of {counted(chips, 'removed chip')}, so that undo can bring them back. Erasing
    takes them out of the project file. Source files are not touched, and a model keeps what it has learned from them.
  </p>
  <Notice tone="warn">Neither this nor any earlier change can be undone afterwards.</Notice>
  <JobProgress />
  {#snippet actions()}
    <button type="button" data-autofocus onclick={() => close()}>Cancel</button>
    <button class="primary">Erase for good</button>
  {/snippet}
</Dialog>

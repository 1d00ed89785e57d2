<!-- @component Asked before the analyst's own imagery is added while the demo is open. It closes with true to go on. -->
<script lang="ts">
  import Dialog from '../components/Dialog.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { switchProject } from '../core/project.ts';

  let { close }: Closable<true> = $props();

  async function leave(): Promise<void> {
    await switchProject(() => api.projects.create({}));
    close(true);
  }
</script>

<Dialog title="The demo is open" {close} onsubmit={leave}>
  <p>
    Its chips and its model are simulated. Real imagery that is added here is trained and measured together with them,
    so give yours a project of its own.
  </p>
  {#snippet actions()}
    <button type="button" class="quiet" onclick={() => close(true)}>Add to the demo</button>
    <span class="grow"></span>
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary" data-autofocus>Start a new project</button>
  {/snippet}
</Dialog>

<script lang="ts">
  import { untrack } from 'svelte';
  import Dialog from '../components/Dialog.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { announce } from '../labelling/commands.ts';

  let { site, close }: Closable & { site: { id: number; name: string } } = $props();

  let name = $state(untrack(() => site.name));

  async function save(): Promise<void> {
    announce(await api.sites.rename({ id: site.id, name }));
    close();
  }
</script>

<Dialog title="Rename the site" {close} onsubmit={save}>
  <label class="field">Name <input required maxlength="200" bind:value={name} data-autofocus /></label>
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary">Rename</button>
  {/snippet}
</Dialog>

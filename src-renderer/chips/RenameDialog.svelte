<script lang="ts">
  import type { ClassSummary } from '../../src-preload/contract/chips.ts';
  import Dialog from '../components/Dialog.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';

  let { entry, close }: { entry: ClassSummary } & Closable = $props();
  let name = $derived(entry.name);

  async function rename(): Promise<void> {
    await api.classes.rename({ id: entry.id, name });
    close();
  }
</script>

<Dialog title="Rename {entry.name}" {close} onsubmit={rename}>
  <label class="field">
    New name
    <input
      required
      pattern=".*\S.*"
      maxlength="200"
      data-autofocus
      bind:value={name}
      onfocus={({ currentTarget }) => currentTarget.select()}
    />
  </label>
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary">Rename</button>
  {/snippet}
</Dialog>

<script lang="ts">
  import type { ImportResult } from '../../src-preload/contract/imports.ts';
  import { showChips } from '../chips/filter.svelte.ts';
  import Dialog from '../components/Dialog.svelte';
  import Figure from '../components/Figure.svelte';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { count, counted } from '../core/format.ts';
  import Rejections from './Rejections.svelte';

  let { result, close }: { result: ImportResult } & Closable = $props();

  function finish(): void {
    if (result.imported > 0) showChips({ importId: result.importId });
    close();
  }
</script>

<Dialog title="Import finished" size="medium" {close} onsubmit={finish}>
  <div class="row">
    <Figure title="Imported" value={count(result.imported)} />
    <Figure title="Duplicates" value={count(result.duplicates)} />
    <Figure title="Rejected" value={count(result.rejected.length)} />
    {#if result.scenes > 0}<Figure title="Scenes" value={count(result.scenes)} />{/if}
  </div>
  <Rejections title="{counted(result.rejected.length, 'file')} rejected" rejections={result.rejected} />
  <Rejections
    title="{counted(result.conflicts.length, 'duplicate')} kept under an earlier label"
    rejections={result.conflicts}
  />
  {#snippet actions()}
    <button class="primary" data-autofocus>{result.imported > 0 ? 'Show the chips' : 'Done'}</button>
  {/snippet}
</Dialog>

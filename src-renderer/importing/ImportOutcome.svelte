<script lang="ts">
  import type { ImportResult } from '../../src-preload/contract/imports.ts';
  import { showChips } from '../core/browsing.svelte.ts';
  import { importNotes } from '../../src-preload/shared/import-words.ts';
  import Dialog from '../components/Dialog.svelte';
  import Figure from '../components/Figure.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { goTo } from '../core/navigation.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { undoStep } from '../labelling/commands.ts';
  import Rejections from '../components/Rejections.svelte';

  let { result, close }: { result: ImportResult } & Closable = $props();

  const imports = query(() => api.imports.list());
  const hasChips = $derived(imports.value?.some(({ id }) => id === result.importId));
  const hasScenes = $derived(result.scenes + result.detections > 0);

  function finish(): void {
    if (hasChips) showChips({ importId: result.importId });
    else if (hasScenes) goTo('scenes');
    close();
  }
</script>

<Dialog title="Import finished" size="medium" {close} onsubmit={finish}>
  <div class="row">
    <Figure title="Imported" value={count(result.imported)} />
    <Figure title="Duplicates" value={count(result.duplicates)} />
    <Figure title="Rejected" value={count(result.rejected.length)} />
  </div>
  {#if result.duplicates > 0}
    <p>The project already held {counted(result.duplicates, 'duplicate')}. No label, box or geometry was replaced.</p>
  {/if}
  {#each importNotes(result) as note (note)}<p>{note}</p>{/each}
  <Rejections title="{counted(result.rejected.length, 'item')} rejected" rejections={result.rejected} />
  <Rejections
    title="{counted(result.conflicts.length, 'duplicate')} kept under an earlier label"
    rejections={result.conflicts}
  />
  {#snippet actions()}
    {#if result.step !== null}
      {const step = $derived(result.step)}
      <button type="button" class="quiet" onclick={() => (close(), undoStep(step))}>Undo the import</button>
      <span class="grow"></span>
    {/if}
    {#if result.conflicts.length > 0}
      <button type="button" onclick={() => (showChips({ view: 'conflicting' }), close())}>Settle the conflicts</button>
    {/if}
    <button class="primary" data-autofocus>
      {hasChips ? 'Show the chips' : hasScenes ? 'Show the scenes' : 'Done'}
    </button>
  {/snippet}
</Dialog>

<!-- @component Takes files that are dropped anywhere on the window. -->
<script lang="ts">
  import { bridge } from '../core/api.ts';
  import { openDialogs } from '../core/dialogs.svelte.ts';
  import { attempt, toast } from '../core/toasts.svelte.ts';
  import { chooseImport } from '../importing/actions.ts';
  import { openDropped } from '../start/actions.ts';

  let over = $state(false);

  function hover(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    // Otherwise the window would leave the app to show the file.
    event.preventDefault();
    over = openDialogs().length === 0;
  }

  function drop(event: DragEvent): void {
    hover(event);
    if (!over) return;
    over = false;
    const paths = [...(event.dataTransfer?.files ?? [])].map((file) => bridge?.pathOf(file) ?? '').filter(Boolean);
    if (paths.length > 0) return void attempt(() => openDropped(paths));
    if (bridge) return toast('That is not a file on disk.');
    void chooseImport('folders', 'A browser does not tell where dropped files lie. Choose them here.');
  }
</script>

<svelte:window ondragover={hover} ondrop={drop} ondragleave={(event) => (over &&= event.relatedTarget !== null)} />

{#if over}<div><h2>Drop to import</h2></div>{/if}

<style>
  div {
    position: fixed;
    z-index: 20;
    inset: 8px;
    display: grid;
    place-content: center;
    border: 2px dashed var(--accent);
    border-radius: 12px;
    background: color-mix(in srgb, var(--accent-soft) 85%, transparent);
    pointer-events: none;
  }
</style>

<script lang="ts">
  import Redo2 from '@lucide/svelte/icons/redo-2';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import Segmented from '../components/Segmented.svelte';
  import { api } from '../core/api.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { counted } from '../core/format.ts';
  import { preferences } from '../core/preferences.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { commands } from '../shell/commands.ts';
  import ExportLabelsDialog from './ExportLabelsDialog.svelte';
  import { browsing, showChips } from './filter.svelte.ts';

  const TILE_PX = { min: 48, max: 240, step: 16 };

  const imports = query(() => api.imports.list());
  const { filter } = $derived(browsing());
  let search: HTMLInputElement;

  function resize(steps: number): void {
    preferences.tilePx = Math.max(TILE_PX.min, Math.min(TILE_PX.max, preferences.tilePx + steps * TILE_PX.step));
  }

  function leaveSearch({ key }: KeyboardEvent): void {
    if (key === 'Enter' || key === 'Escape') search.blur();
  }

  useShortcuts('Viewing chips', [
    { keys: ['[Shift]+/', '$mod+f'], title: 'Search by path', run: () => search.select() },
    { keys: '[Shift]+(\\+|=)', shown: '+', title: 'Larger tiles', run: () => resize(1) },
    { keys: '-', title: 'Smaller tiles', run: () => resize(-1) },
  ]);
</script>

<div class="toolbar">
  <input
    type="search"
    aria-label="Search by path"
    placeholder="Search by path"
    bind:this={search}
    bind:value={() => filter.text ?? '', (text) => browsing().narrow({ text: text || undefined })}
    onkeydown={leaveSearch}
  />
  <Segmented
    label="Role"
    options={[
      [undefined, 'Any role'],
      ['train', 'Train'],
      ['test', 'Test'],
    ]}
    bind:value={() => filter.role, (role) => browsing().narrow({ role })}
  />
  <select
    aria-label="Import"
    class={{ accent: filter.importId !== undefined }}
    bind:value={() => filter.importId ?? null, (id) => browsing().narrow({ importId: id ?? undefined })}
  >
    <option value={null}>All imports</option>
    {#each imports.value ?? [] as { id, chips, source } (id)}
      <option value={id}>
        Import {id} · {counted(chips, 'chip')} · {source.split(/[\\/]/).slice(-2).join('/')}
      </option>
    {/each}
  </select>
  {#if browsing().conditions.length > 0}<button class="quiet accent" onclick={() => showChips({})}>Clear</button>{/if}
  <span class="grow"></span>
  <input type="range" aria-label="Tile size" title="Tile size" {...TILE_PX} bind:value={preferences.tilePx} />
  <button
    class="icon"
    aria-label="Undo"
    title="Undo {status.project?.undo}"
    disabled={!status.project?.undo}
    onclick={commands.undo}
  >
    <Undo2 size={16} />
  </button>
  <button
    class="icon"
    aria-label="Redo"
    title="Redo {status.project?.redo}"
    disabled={!status.project?.redo}
    onclick={commands.redo}
  >
    <Redo2 size={16} />
  </button>
  <button onclick={commands.import}>Import…</button>
  <button onclick={() => openDialog(ExportLabelsDialog, {})}>Export…</button>
</div>

<style>
  select {
    width: 170px;
    text-overflow: ellipsis;
  }
  [type='range'] {
    width: 90px;
  }
</style>

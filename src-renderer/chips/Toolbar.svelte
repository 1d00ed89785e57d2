<script lang="ts">
  import Segmented from '../components/Segmented.svelte';
  import { api } from '../core/api.ts';
  import { openDialog } from '../core/dialogs.svelte.ts';
  import { counted } from '../../src-preload/shared/words.ts';
  import { preferences } from '../core/preferences.svelte.ts';
  import { afterPause, query } from '../core/query.svelte.ts';
  import { returnKeys } from '../core/return-keys.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { importFolders } from '../importing/actions.ts';
  import ExportLabelsDialog from '../labelling/ExportLabelsDialog.svelte';
  import { browsing, showChips } from '../core/browsing.svelte.ts';
  import UndoButtons from '../labelling/UndoButtons.svelte';

  const TILE_PX = { min: 48, max: 240, step: 16 };

  const imports = query(() => afterPause(() => api.imports.list()));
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
    { keys: '[Shift]+(\\+|=)', shown: '+', title: 'Larger tiles', repeats: true, run: () => resize(1) },
    { keys: '-', title: 'Smaller tiles', repeats: true, run: () => resize(-1) },
  ]);
</script>

<div class="toolbar" {@attach returnKeys}>
  <input
    type="search"
    aria-label="Search by path"
    placeholder="Search by path"
    bind:this={search}
    bind:value={() => filter.text ?? '', (text) => browsing().narrow({ text: text || undefined })}
    onkeydown={leaveSearch}
  />
  {#if filter.among}
    <h2 class="badge accent truncate">{browsing().title}</h2>
    <label class="row small only">
      <input
        type="checkbox"
        bind:checked={
          () => filter.view === 'unlabelled', (only) => browsing().narrow({ view: only ? 'unlabelled' : undefined })
        }
      />
      Unlabelled only
    </label>
  {:else}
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
  {/if}
  {#if browsing().conditions.length > 0}<button class="quiet accent" onclick={() => showChips({})}>Clear</button>{/if}
  <span class="grow"></span>
  {#if !browsing().oneByOne}<input
      type="range"
      aria-label="Tile size"
      title="Tile size"
      {...TILE_PX}
      bind:value={preferences.tilePx}
    />{/if}
  <UndoButtons />
  <button onclick={importFolders}>Import…</button>
  <button onclick={() => openDialog(ExportLabelsDialog, {})}>Export…</button>
</div>

<style>
  .only {
    flex: none;
    gap: 2px;
  }
  h2 {
    flex: initial;
    padding: 4px 10px;
    font-size: 12px;
  }
  select {
    width: 170px;
    text-overflow: ellipsis;
  }
  [type='range'] {
    width: 90px;
  }
</style>

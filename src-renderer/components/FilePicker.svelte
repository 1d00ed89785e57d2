<!-- @component Stands in for the system's file dialog in a browser, which tells a page no paths. -->
<script lang="ts" module>
  let lastFolder: string | undefined;
</script>

<script lang="ts">
  import CornerLeftUp from '@lucide/svelte/icons/corner-left-up';
  import File from '@lucide/svelte/icons/file';
  import Folder from '@lucide/svelte/icons/folder';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Satellite from '@lucide/svelte/icons/satellite';
  import type { FolderListing, PathRequest } from '../../src-preload/contract/app.ts';
  import Dialog from './Dialog.svelte';
  import Notice from './Notice.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { fileName } from '../core/format.ts';
  import { attempt } from '../core/toasts.svelte.ts';

  /** A folder of chips can hold many thousands. */
  const MOST_SHOWN = 500;

  let { request, hint, close }: { request: PathRequest; hint?: string } & Closable<string[]> = $props();

  let listing = $state.raw<FolderListing>();
  let typed = $state('');
  let ticked = $state<string[]>([]);
  let replacing = $state<string>();

  const suffix = $derived(request.extension ? `.${request.extension}` : '');
  const several = $derived(request.mode === 'files' || request.mode === 'folders');
  const entries = $derived(listing?.entries.filter(({ name, folder }) => folder || name.endsWith(suffix)) ?? []);

  const verb = $derived.by(() => {
    if (request.mode === 'save') return replacing ? 'Replace' : 'Save';
    return request.mode === 'folders' && ticked.length === 0 ? 'Choose this folder' : 'Choose';
  });

  function pickFile(path: string): void {
    if (!several) [typed, replacing] = [path, undefined];
    else ticked = ticked.includes(path) ? ticked.filter((other) => other !== path) : [...ticked, path];
  }

  function show(next: FolderListing): void {
    [listing, lastFolder, ticked, replacing] = [next, next.path, [], undefined];
    const separator = next.path.startsWith('/') ? '/' : '\\';
    const name = request.mode === 'save' ? (request.suggestedName ?? '') : '';
    typed = next.path + (next.path.endsWith(separator) ? '' : separator) + name;
  }

  const list = (path?: string): Promise<FolderListing> => api.app.listFolder({ path, products: request.products });
  const enter = (path?: string): unknown => attempt(async () => show(await list(path)));

  async function save(chosen: string): Promise<void> {
    const path = chosen.endsWith(suffix) ? chosen : chosen + suffix;
    const name = fileName(path);
    const folder = await api.app.listFolder({ path: path.slice(0, -name.length) || undefined });
    if (replacing !== path && folder.entries.some((entry) => entry.name === name)) replacing = path;
    else close([path]);
  }

  async function choose(): Promise<void> {
    if (ticked.length > 0) return close([...ticked]);
    if (request.mode === 'folders') return close([typed]);
    const folder = await list(typed).catch(() => undefined);
    if (folder && !folder.product) show(folder);
    else if (request.mode === 'save') await save(typed);
    else close([typed]);
  }

  // The folder of the last visit may be gone.
  list(lastFolder).then(show, () => enter());
</script>

<Dialog title={request.title} size="medium" {close} onsubmit={choose}>
  {#if hint}<p class="muted">{hint}</p>{/if}
  <div class="row">
    <button
      type="button"
      class="icon"
      title="Up one folder"
      data-repeats
      disabled={!listing?.parent}
      onclick={() => enter(listing?.parent ?? undefined)}
    >
      <CornerLeftUp size={16} />
    </button>
    {#if listing}
      <input
        class="grow"
        aria-label="Path"
        spellcheck="false"
        required
        bind:value={typed}
        oninput={() => ([ticked, replacing] = [[], undefined])}
        {@attach (input) => input.focus()}
      />
      {#if request.mode === 'folders'}
        <button type="button" class="icon" title="Open this path" onclick={() => enter(typed)}>
          <FolderOpen size={16} />
        </button>
      {/if}
    {/if}
  </div>
  <ul aria-label="Files and folders">
    {#each entries.slice(0, MOST_SHOWN) as { name, path, folder, product } (path)}
      {const Icon = $derived(folder ? Folder : product ? Satellite : File)}
      <li class="row">
        {#if several}
          <input
            type="checkbox"
            aria-label="Choose {name}"
            value={path}
            disabled={folder && request.mode === 'files' && !request.products}
            bind:group={ticked}
          />
        {/if}
        <button
          type="button"
          class="item grow"
          aria-current={path === typed}
          onclick={() => (folder ? enter(path) : pickFile(path))}
        >
          <Icon size={15} color="var(--{folder ? 'accent' : 'text-muted'})" /><span class="truncate">{name}</span>
        </button>
      </li>
    {:else}
      {#if listing}<li class="muted note">Nothing to choose in this folder.</li>{/if}
    {/each}
    {#if entries.length > MOST_SHOWN}
      <li class="muted note">And {count(entries.length - MOST_SHOWN)} more. Type a path to reach one.</li>
    {/if}
  </ul>
  {#if replacing}<Notice tone="warn">{fileName(replacing)} already exists.</Notice>{/if}
  {#snippet actions()}
    {#if ticked.length > 0}<span class="grow muted">{counted(ticked.length, 'item')} chosen</span>{/if}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary">{verb}</button>
  {/snippet}
</Dialog>

<style>
  ul {
    height: 340px;
    padding: 4px 8px;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .item {
    flex: 1;
  }
  .note {
    padding: 8px;
  }
</style>

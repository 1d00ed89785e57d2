<!-- @component Makes scenes passes over a site, and gives one scene its time. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { counted } from '../../src-preload/shared/words.ts';
  import Dialog from '../components/Dialog.svelte';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { announce } from '../labelling/commands.ts';

  /** `time` is left out for several scenes, and is null for one that has none. It closes with the site's name. */
  type Props = Closable<string> & { sceneIds: number[]; site: string; time?: string | null };

  let { sceneIds, site, time, close }: Props = $props();

  const listId = $props.id();
  const sites = query(() => api.sites.list());
  const shownTime = untrack(() => time?.slice(0, 16).replace('T', ' ') ?? '');
  let [name, when] = $state([untrack(() => site), shownTime]);

  async function save(): Promise<void> {
    const isSame = time !== undefined && name.trim() === site;
    const wanted = {
      site: isSame ? undefined : name.trim() || null,
      time: when === shownTime ? undefined : when || null,
    };
    if (wanted.site !== undefined || wanted.time !== undefined)
      announce(await api.sites.place({ sceneIds, ...wanted }));
    close(name.trim());
  }
</script>

<Dialog
  title={time === undefined ? `Make ${counted(sceneIds.length, 'scene')} a site` : 'Site and time'}
  {close}
  onsubmit={save}
>
  <label class="field">
    Site
    <input
      list={listId}
      required={time === undefined}
      maxlength="200"
      placeholder="None"
      bind:value={name}
      onfocus={({ currentTarget }) => currentTarget.select()}
      data-autofocus={time === null && site ? undefined : true}
    />
    <datalist id={listId}>
      {#each sites.value ?? [] as one (one.id)}<option value={one.name}></option>{/each}
    </datalist>
  </label>
  {#if time !== undefined}
    <label class="field">
      Time (UTC)
      <input placeholder="2026-03-04 05:06" bind:value={when} data-autofocus />
    </label>
  {/if}
  <p class="small muted">
    A site's passes are compared in order of time.
    {#if time}With the time left empty, the file's own is used.{/if}
  </p>
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Cancel</button>
    <button class="primary">Save</button>
  {/snippet}
</Dialog>

<!-- @component Where the open project lies, with the means to check it and to back it up. -->
<script lang="ts">
  import type { ProjectCheck } from '../../src-preload/contract/app.ts';
  import { backupName, checkSummary, lostSceneText } from '../../src-preload/shared/check-words.ts';
  import { PROJECT_EXTENSION } from '../../src-preload/shared/constants.ts';
  import Dialog from '../components/Dialog.svelte';
  import JobProgress from '../components/JobProgress.svelte';
  import Notice from '../components/Notice.svelte';
  import { pickPaths } from '../components/pick-paths.ts';
  import { api } from '../core/api.ts';
  import type { Closable } from '../core/dialogs.svelte.ts';
  import { status } from '../core/status.svelte.ts';

  /** A damaged disk may give thousands. */
  const MAX_LISTED = 20;

  let { close }: Closable = $props();
  let action = backUp;
  let found = $state.raw<ProjectCheck>();
  let backup = $state<string>();

  async function check(): Promise<void> {
    found = backup = undefined;
    found = await api.projects.check();
  }

  async function backUp(): Promise<void> {
    const suggestedName = backupName(status.project?.name ?? '');
    const [path] = await pickPaths({
      title: 'Save a backup',
      mode: 'save',
      extension: PROJECT_EXTENSION,
      suggestedName,
    });
    if (!path) return;
    found = backup = undefined;
    found = await api.projects.backUp({ path });
    backup = path;
  }
</script>

{#snippet list(lines: string[])}
  <ul>
    {#each lines.slice(0, MAX_LISTED) as line, index (index)}<li>{line}</li>{/each}
    {#if lines.length > MAX_LISTED}<li>and {lines.length - MAX_LISTED} more</li>{/if}
  </ul>
{/snippet}

<Dialog title="Check or back up the project" size="medium" {close} onsubmit={() => action()}>
  <p class="muted">{status.project?.path}</p>
  <p>
    A check reads every chip and model in the file. A backup is a checked copy of the file, which opens like any
    project. Scenes stay where they are, and are not in it.
  </p>
  <JobProgress />
  {#if found}
    <Notice tone={found.damage.length > 0 ? 'bad' : 'good'}>
      {#if backup}<p>Backed up to {backup}</p>{/if}
      {checkSummary(found)}
      {#if found.damage.length > 0}{@render list(found.damage)}{/if}
    </Notice>
    {#if found.lostScenes.length > 0}
      <Notice tone="warn">Relink these under Scenes.{@render list(found.lostScenes.map(lostSceneText))}</Notice>
    {/if}
  {/if}
  {#snippet actions()}
    <button type="button" onclick={() => close()}>Close</button>
    <button onclick={() => (action = check)}>Check</button>
    <button class="primary" data-autofocus onclick={() => (action = backUp)}>Back up…</button>
  {/snippet}
</Dialog>

<style>
  p,
  li {
    overflow-wrap: anywhere;
  }
  ul {
    margin: 6px 0 0;
    padding-left: 18px;
    list-style: disc;
  }
</style>

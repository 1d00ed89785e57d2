<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { bridge } from '../core/api.ts';
  import { status } from '../core/status.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import DemoOffer from '../demo/DemoOffer.svelte';
  import { chooseImport, importFolders } from '../importing/actions.ts';
  import { chooseProject, closeProject, newProject } from './actions.ts';
  import NextSteps from './NextSteps.svelte';
  import RecentProjects from './RecentProjects.svelte';
</script>

<div class="scroller">
  <div class="page">
    <div class="heading row">
      <div class="grow">
        <h2 class="truncate">{status.project?.name ?? 'Trihedral'}</h2>
        <p class="muted truncate">
          {status.project?.path ?? 'Teach a SAR recogniser a new target, see what that changes, and approve it.'}
        </p>
      </div>
      <button onclick={() => attempt(newProject)}>New project…</button>
      <button onclick={() => attempt(chooseProject)}>Open project…</button>
      {#if status.project}<button onclick={() => attempt(closeProject)}>Close project</button>{/if}
    </div>
    {#if status.project}<NextSteps project={status.project} />{/if}
    <div class="stack">
      <section class="import">
        <FolderOpen size={28} strokeWidth={1.5} color="var(--accent)" />
        <h3>{bridge ? 'Drop chips, scenes or folders here' : 'Import chips or scenes'}</h3>
        <p class="muted">
          Subfolders become classes, and <em>train</em> and <em>test</em> folders above them give roles. You see the mapping
          first, and your files are never changed.
        </p>
        <div class="row">
          <button class="primary" onclick={importFolders}>Import folders…</button>
          <button onclick={() => chooseImport('files')}>Import files…</button>
        </div>
      </section>
      {#if !status.project?.simulated}<DemoOffer />{/if}
    </div>
    <RecentProjects />
  </div>
</div>

<style>
  .scroller {
    display: grid;
    flex: 1;
    overflow: auto;
  }
  .page {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    gap: 16px;
    width: min(100%, 1040px);
    margin: auto;
    padding: 24px 32px 8vh;
  }
  .heading {
    grid-column: 1 / -1;
    margin-bottom: 8px;
  }
  h2 {
    font-size: 26px;
    letter-spacing: -0.02em;
  }
  .import {
    display: grid;
    flex: 1;
    place-content: center;
    justify-items: center;
    gap: 10px;
    padding: 36px 24px;
    border: 1px dashed var(--line-strong);
    border-radius: 8px;
    background: var(--panel);
    text-align: center;
  }
  .import h3 {
    font-size: 15px;
  }
  .import p {
    max-width: 56ch;
    text-wrap: balance;
    margin-bottom: 6px;
  }
</style>

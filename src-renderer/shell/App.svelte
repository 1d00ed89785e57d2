<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import { bridge } from '../core/api.ts';
  import { openDialogs } from '../core/dialogs.svelte.ts';
  import { guardClick, guardEnter } from '../core/input.ts';
  import { currentWorkspace } from '../core/navigation.svelte.ts';
  import { runShortcut } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { messageOf } from '../core/toasts.svelte.ts';
  import Guide from '../demo/Guide.svelte';
  import { workspaces } from './workspaces.ts';
  import { useCommands } from './commands.ts';
  import DropZone from './DropZone.svelte';
  import Rail from './Rail.svelte';
  import StatusBar from './StatusBar.svelte';
  import Toasts from '../components/Toasts.svelte';
  import UndoKeys from '../labelling/UndoKeys.svelte';

  const workspace = $derived(workspaces[currentWorkspace()]);
  const remedy = bridge
    ? 'If trying again does not help, quit Trihedral and start it again.'
    : 'If Trihedral has stopped, start it again and open the address that it prints, with its token.';

  void status.follow();
  useCommands();
</script>

<svelte:window onclickcapture={guardClick} onkeydowncapture={guardEnter} onkeydown={runShortcut} />
<svelte:head><title>{status.project ? `${status.project.name} · ` : ''}Trihedral</title></svelte:head>

{#snippet broken(text: string)}
  <EmptyState title="Trihedral cannot show this" {text}>
    <button class="primary" onclick={() => location.reload()}>Reload</button>
  </EmptyState>
{/snippet}

{#if status.connection === 'lost'}
  <main class="alone" role="alert">
    <EmptyState title="No connection to Trihedral" text={`Your work is saved in the project. ${remedy}`}>
      <button class="primary" onclick={() => location.reload()}>Try again</button>
    </EmptyState>
  </main>
{:else if status.connection === 'open'}
  <div class="app">
    <Rail />
    <main>
      <h1 class="visually-hidden">{workspace.title}</h1>
      {#if status.project?.simulated}<Guide />{/if}
      {#key `${workspace.title} ${status.projectPath}`}
        <svelte:boundary onerror={reportError}>
          {#await workspace.load() then { default: View }}
            <View />
          {:catch error}
            {@render broken(messageOf(error))}
          {/await}
          {#snippet failed(error)}{@render broken(messageOf(error))}{/snippet}
        </svelte:boundary>
      {/key}
      <Toasts />
    </main>
    <StatusBar />
  </div>
  {#each openDialogs() as dialog (dialog)}<dialog.View {...dialog.props} />{/each}
  <DropZone />
  <UndoKeys />
{/if}

<style>
  .app {
    display: grid;
    grid-template: minmax(0, 1fr) auto / auto minmax(0, 1fr);
    height: 100%;
  }
  main {
    position: relative;
    display: flex;
    flex-direction: column;
  }
  /* A workspace is as tall as the window, unless it may shrink. */
  main > :global(div:not(.toolbar)) {
    min-height: 0;
  }
  .alone {
    height: 100%;
  }
</style>

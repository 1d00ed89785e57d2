<!-- @component Opens a scene, or says why it cannot be opened and what to do about it. -->
<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import OpenScene from './OpenScene.svelte';
  import { relinkScene } from './scene-actions.ts';
  import { session } from './session.svelte.ts';

  let { id, path, reading }: { id: number; path: string; reading: string } = $props();

  // The list is fetched anew with every change, and a derived value passes on only what differs.
  const source = $derived(path + reading);
  const scene = query(() => (void source, api.scenes.open({ id })), { follows: 'files' });
  const opened = $derived(scene.value);
  const open = scene.refresh;

  async function addAsNew(): Promise<void> {
    const { ids, rejected } = await api.scenes.add({ paths: [path] });
    if (rejected.length > 0) throw new Error(rejected[0].reason);
    session().sceneId = ids[0];
  }
</script>

{#if scene.error}
  <EmptyState title="This scene could not be read" text={scene.error}>
    <button onclick={open}>Try again</button>
  </EmptyState>
{:else if !opened}
  <p class="opening muted">Opening…</p>
{:else if opened.state === 'ready'}
  {#key opened.key}<OpenScene view={opened} {path} reopen={open} />{/key}
{:else}
  {const moved = $derived(opened.state === 'missing')}
  <EmptyState
    title={moved ? 'This scene has moved' : 'This scene has changed on disk'}
    text="{moved
      ? `There is no file at ${path}.`
      : `${path} is no longer the file that was added, so the boxes may not fit it.`} Its chips and labels are safe in the project."
  >
    <button class="primary" onclick={() => attempt(() => relinkScene(id, path)).then(open)}>
      {moved ? 'Find the file…' : 'Find the original…'}
    </button>
    {#if !moved}<button onclick={() => attempt(addAsNew)}>Add it as a new scene</button>{/if}
  </EmptyState>
{/if}

<style>
  .opening {
    place-self: center;
  }
</style>

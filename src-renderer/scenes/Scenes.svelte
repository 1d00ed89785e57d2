<script lang="ts">
  import EmptyState from '../components/EmptyState.svelte';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { importFolders } from '../importing/actions.ts';
  import { addScenes } from './scene-actions.ts';
  import SceneList from './SceneList.svelte';
  import SceneLoader from './SceneLoader.svelte';
  import { session } from './session.svelte.ts';

  const listed = query(() => api.scenes.list());
  const scenes = $derived(listed.value ?? []);
  const current = $derived(scenes.find(({ id }) => id === session().sceneId) ?? scenes.at(0));
</script>

{#if listed.error}
  <EmptyState title="The scenes could not be listed" text={listed.error} />
{:else if current}
  <div class="workspace">
    <SceneList {scenes} {current} />
    {#key current.id}<SceneLoader id={current.id} path={current.path} reading={current.reading} />{/key}
  </div>
{:else if listed.value}
  <EmptyState
    title="No scenes yet"
    text="Add a SAR image of any size, to look through it, find targets and cut chips. The file stays where it is and is never changed."
  >
    <button class="primary" onclick={() => attempt(addScenes)}>Add scenes…</button>
    <button onclick={importFolders}>Import folders or annotated scenes…</button>
  </EmptyState>
{/if}

<style>
  .workspace {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(170px, 13vw, 280px) minmax(0, 1fr);
    flex: 1;
    min-height: 0;
  }
</style>

<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash';
  import type { SceneSummary } from '../../src-preload/contract/scenes.ts';
  import { api } from '../core/api.ts';
  import { count, counted } from '../../src-preload/shared/words.ts';
  import { fileName } from '../core/format.ts';
  import { query } from '../core/query.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { run } from '../labelling/commands.ts';
  import { addScenes } from './scene-actions.ts';
  import { session } from './session.svelte.ts';
  import VirtualList from '../components/VirtualList.svelte';

  /** A shorter list needs no search. */
  const SEARCHABLE_COUNT = 12;

  let { scenes, current }: { scenes: SceneSummary[]; current: SceneSummary } = $props();

  let text = $state('');
  const matching = $derived(scenes.filter(({ path }) => path.toLowerCase().includes(text.toLowerCase())));
  const index = $derived(matching.indexOf(current));
  const paths = $derived(scenes.map(({ path }) => path).join('\n'));

  const missing = query(() => (void paths, api.scenes.missing()), { follows: 'files' });

  const remove = ({ id }: SceneSummary): unknown => run(() => api.scenes.remove({ id }));

  function step(by: number): void {
    session().sceneId = (matching[index + by] ?? current).id;
  }

  useShortcuts('Scenes', [
    { keys: 'PageDown', title: 'Next scene', repeats: true, run: () => step(1) },
    { keys: 'PageUp', title: 'Previous scene', repeats: true, run: () => step(-1) },
  ]);
</script>

<section aria-label="Scenes">
  <div class="toolbar">
    <h2 class="eyebrow grow">{counted(scenes.length, 'scene')}</h2>
    <button class="icon" title="Remove this scene" onclick={() => remove(current)}>
      <Trash size={15} />
    </button>
    <button class="icon" title="Add scenes" onclick={() => attempt(addScenes)}><Plus size={16} /></button>
  </div>
  {#if scenes.length > SEARCHABLE_COUNT || text}
    <input type="search" aria-label="Find a scene" placeholder="Find a scene" bind:value={text} />
  {/if}
  <VirtualList label="Scenes" items={matching} rowPx={46} current={index} onpick={({ id }) => (session().sceneId = id)}>
    {#snippet row({ id, path, width, height, boxes })}
      <div class="grow" title={path}>
        <div class="truncate">{fileName(path)}</div>
        <div class="truncate small muted">
          {count(width)} × {count(height)}{boxes > 0 ? ` · ${counted(boxes, 'chip')}` : ''}
        </div>
      </div>
      {#if status.jobs.some(({ sceneId }) => sceneId === id)}<span class="badge">searching</span>{/if}
      {#if missing.value?.includes(id)}<span class="badge warn">moved</span>{/if}
    {/snippet}
  </VirtualList>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  .toolbar {
    gap: 0;
    padding-right: 6px;
  }
  input {
    margin: 8px;
  }
</style>

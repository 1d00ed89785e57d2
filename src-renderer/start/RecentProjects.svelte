<script lang="ts">
  import { api } from '../core/api.ts';
  import { when } from '../core/format.ts';
  import { query } from '../core/query.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { openProject } from './actions.ts';

  const recent = query(() => api.projects.recent());
</script>

<section class="panel stack">
  <h3 class="eyebrow">Recent projects</h3>
  <ul>
    {#each recent.value ?? [] as { path, name, openedAt } (path)}
      <li>
        <button
          class="item"
          title={path}
          aria-current={path === status.projectPath}
          onclick={() => attempt(() => openProject(path))}
        >
          <strong class="truncate">{name}</strong>
          <span class="muted small">{when(openedAt)}</span>
          <span class="muted small truncate path">{path}</span>
        </button>
      </li>
    {:else}
      <li class="muted none">{recent.error ?? 'None yet. Your first import starts one.'}</li>
    {/each}
  </ul>
</section>

<style>
  ul {
    max-height: 340px;
    margin: 0 -8px;
    overflow: auto;
  }
  button.item {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0 8px;
    height: auto;
    padding: 6px 8px;
  }
  .path {
    grid-column: 1 / -1;
  }
  .none {
    padding: 0 8px;
  }
</style>

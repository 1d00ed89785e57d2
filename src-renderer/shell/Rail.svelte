<script lang="ts">
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import Moon from '@lucide/svelte/icons/moon';
  import Sun from '@lucide/svelte/icons/sun';
  import { currentWorkspace, goTo, type WorkspaceId } from '../core/navigation.svelte.ts';
  import { preferences } from '../core/preferences.svelte.ts';
  import { useShortcuts } from '../core/shortcuts.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import { workspaces } from './workspaces.ts';
  import { commands } from './commands.ts';
  import mark from './mark.svg';

  const ids = Object.keys(workspaces) as WorkspaceId[];
  const otherTheme = $derived(preferences.theme === 'dark' ? 'light' : 'dark');
  const ThemeIcon = $derived(otherTheme === 'light' ? Sun : Moon);

  useShortcuts(
    'Workspaces',
    ids.map((id, index) => ({ keys: `Alt+Digit${index + 1}`, title: workspaces[id].title, run: () => goTo(id) })),
  );
</script>

<nav aria-label="Workspaces">
  <img src={mark} alt="" width="24" height="24" />
  {#each ids as id, index (id)}
    {const { title, icon: Icon } = $derived(workspaces[id])}
    <button
      class="quiet place"
      title="Alt+{index + 1}"
      aria-current={id === currentWorkspace() && 'page'}
      disabled={id !== 'start' && !status.project}
      onclick={() => goTo(id)}
    >
      <Icon size={18} />{title}
      {#if id === 'update' && status.project?.candidateCount}<span class="waiting"></span>{/if}
    </button>
  {/each}
  <span class="grow"></span>
  <button class="icon" title="Use the {otherTheme} theme" onclick={() => (preferences.theme = otherTheme)}>
    <ThemeIcon size={16} />
  </button>
  <button class="icon" title="Keyboard shortcuts (?)" onclick={commands.shortcuts}><Keyboard size={16} /></button>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 4px;
    padding: 10px 5px 8px;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  img {
    margin-bottom: 10px;
  }
  .place {
    position: relative;
    flex-direction: column;
    gap: 3px;
    width: 54px;
    height: 50px;
    color: var(--text-muted);
    font-size: 11px;
  }
  .waiting {
    position: absolute;
    top: 5px;
    right: 8px;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--warn);
  }
</style>

<!-- @component A button that offers actions, each with its key or the count of what it would act on. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { count } from '../../src-preload/shared/words.ts';
  import { attempt } from '../core/toasts.svelte.ts';

  interface Props {
    title: string;
    actions: { title: string; count?: number; key?: string; run: () => unknown }[];
    disabled?: boolean;
  }

  let { title, actions, disabled = false }: Props = $props();

  const id = $props.id();
  let menu = $state<HTMLElement>();
  const items = (): HTMLElement[] => [...menu!.querySelectorAll<HTMLElement>('button:enabled')];

  /** No key that is pressed in here is a shortcut. */
  function onkeydown(event: KeyboardEvent): void {
    event.stopPropagation();
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const all = items();
    all.at((all.indexOf(event.target as HTMLElement) + by) % all.length)?.focus();
  }

  function choose(run: () => unknown): void {
    menu!.hidePopover();
    void attempt(async () => run());
  }
</script>

<button type="button" {disabled} popovertarget={id} aria-haspopup="menu">{title}<ChevronDown size={14} /></button>
<div
  {id}
  popover
  role="menu"
  tabindex="-1"
  aria-label={title}
  bind:this={menu}
  ontoggle={({ newState }) => newState === 'open' && items().at(0)?.focus()}
  {onkeydown}
>
  {#each actions as action (action.title)}
    <button type="button" class="item" role="menuitem" disabled={action.count === 0} onclick={() => choose(action.run)}>
      <span class="grow">{action.title}</span>
      {#if action.count !== undefined}<span class="muted">{count(action.count)}</span>{/if}
      {#if action.key}<kbd class="muted" aria-hidden="true">{action.key}</kbd>{/if}
    </button>
  {/each}
</div>

<style>
  [popovertarget] {
    anchor-name: --action-menu;
  }
  div {
    width: 276px;
    padding: 4px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    color: inherit;
    box-shadow: var(--shadow);
  }
  /* Elsewhere it stands in the middle of the window. */
  @supports (position-area: bottom) {
    div {
      inset: auto;
      margin: 4px 0;
      position-anchor: --action-menu;
      position-area: bottom span-left;
      position-try-fallbacks: flip-block;
    }
  }
</style>

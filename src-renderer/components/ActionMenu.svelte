<!-- @component A button that offers actions, each with its key or the count of what it would act on. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { DropdownMenu } from 'bits-ui';
  import { count } from '../../src-preload/shared/words.ts';
  import { attempt } from '../core/toasts.svelte.ts';

  interface Props {
    title: string;
    actions: { title: string; count?: number; key?: string; run: () => unknown }[];
    disabled?: boolean;
  }

  let { title, actions, disabled = false }: Props = $props();
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger {disabled}>{title}<ChevronDown size={14} /></DropdownMenu.Trigger>
  <DropdownMenu.Content class="action-menu" aria-label={title} align="end" sideOffset={4} preventScroll={false} loop>
    {#each actions as action (action.title)}
      <DropdownMenu.Item class="row" disabled={action.count === 0} onSelect={() => attempt(async () => action.run())}>
        <span class="grow">{action.title}</span>
        {#if action.count !== undefined}<span class="muted">{count(action.count)}</span>{/if}
        {#if action.key}<kbd class="muted" aria-hidden="true">{action.key}</kbd>{/if}
      </DropdownMenu.Item>
    {/each}
  </DropdownMenu.Content>
</DropdownMenu.Root>

<style>
  :global(.action-menu) {
    z-index: 15;
    min-width: 276px;
    padding: 4px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
    font-size: 13px;
    outline: none;

    :global([role='menuitem']) {
      height: var(--control-height);
      padding: 0 8px;
      border-radius: var(--radius);
      outline: none;
      cursor: pointer;
    }
    :global([data-highlighted]) {
      background: var(--accent-soft);
    }
    :global([data-disabled]) {
      opacity: 0.45;
      cursor: default;
    }
  }
</style>

<!-- @component A message that stays beside what it is about. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';

  const icons = { accent: Info, good: CircleCheck, warn: TriangleAlert, bad: TriangleAlert };

  interface Props {
    tone?: keyof typeof icons;
    children: Snippet;
    action?: Snippet;
  }

  let { tone = 'accent', children, action }: Props = $props();
  const Icon = $derived(icons[tone]);
</script>

<div
  class="notice"
  style:--mark="var(--{tone})"
  style:background="var(--{tone}-soft)"
  role={tone === 'bad' ? 'alert' : undefined}
>
  <span class="mark"><Icon size={15} /></span>
  <div class="grow">{@render children()}</div>
  {@render action?.()}
</div>

<style>
  .notice {
    display: flex;
    flex: none;
    align-items: center;
    gap: 9px;
    padding: 8px 11px;
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }
  .mark {
    display: flex;
    align-self: start;
    margin-top: 2px;
    color: var(--mark);
  }
  .notice:has(:global(button)) .mark {
    margin-top: 6px;
  }
</style>

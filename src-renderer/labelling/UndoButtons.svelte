<script lang="ts">
  import Redo2 from '@lucide/svelte/icons/redo-2';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { redo, undo } from './commands.ts';
  import { status } from '../core/status.svelte.ts';

  const STEPS = [
    { direction: 'undo', title: 'Undo', Icon: Undo2, run: undo },
    { direction: 'redo', title: 'Redo', Icon: Redo2, run: redo },
  ] as const;
</script>

{#each STEPS as { direction, title, Icon, run } (direction)}
  {const step = $derived(status.project?.[direction])}
  <button
    class="icon"
    aria-label={title}
    title={step ? `${title}: ${step}` : title}
    disabled={!step}
    data-repeats
    onclick={run}
  >
    <Icon size={16} />
  </button>
{/each}

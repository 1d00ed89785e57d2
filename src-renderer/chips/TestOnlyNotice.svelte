<!-- @component Chips from a folder named "test" keep that role, so a class that is found among them has none to learn from. -->
<script lang="ts">
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { attempt } from '../core/toasts.svelte.ts';
  import { change } from '../labelling/commands.ts';

  /** Without `classId` it speaks of the newest such class. */
  let { classId }: { classId?: number } = $props();

  const entry = $derived(
    classes.all.findLast(
      ({ id, train, test, inLiveModel }) => id === (classId ?? id) && train === 0 && test > 0 && !inLiveModel,
    ),
  );

  const split = (id: number): Promise<unknown> =>
    attempt(async () => change(await api.chips.list({ classId: id }), { kind: 'role', role: null }));
</script>

{#if entry}
  <div class="place">
    <Notice tone="warn">
      Every chip of <strong>{entry.name}</strong> is a test chip, so an update would not learn it.
      {#snippet action()}<button onclick={() => split(entry.id)}>Train on most of them</button>{/snippet}
    </Notice>
  </div>
{/if}

<style>
  .place {
    padding: 10px 10px 0;
  }
</style>

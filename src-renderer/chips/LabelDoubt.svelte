<!-- @component What speaks against a chip's label, and the ways to settle it. -->
<script lang="ts">
  import type { ChipDetails } from '../../src-preload/contract/chips.ts';
  import Notice from '../components/Notice.svelte';
  import { percent } from '../../src-preload/shared/words.ts';
  import { applyChange, changes } from '../labelling/changes.ts';

  let { chip }: { chip: ChipDetails } = $props();

  const { id, claims, answer } = $derived(chip);
  const rivals = $derived(new Set(claims.length > 0 ? claims.map(({ name }) => name) : answer ? [answer.best] : []));
</script>

<Notice tone="warn">
  <div class="stack small">
    {#each claims as { name, source }, index (index)}
      <p>The same pixels came as <strong>{name}</strong> in {source}</p>
    {:else}
      {#if answer}<p>
          The live model is {percent(answer.confidence, 0)} sure that this is <strong>{answer.best}</strong>.
        </p>{/if}
    {/each}
    <div class="row">
      {#if chip.classId ?? chip.mark}
        <button type="button" title="Keep the label (K)" onclick={() => applyChange([id], changes.confirm())}>
          Keep
        </button>
      {/if}
      {#each rivals as name (name)}
        <button type="button" onclick={() => applyChange([id], changes.label(name))}>
          <span class="truncate">Use {name}</span>
        </button>
      {/each}
    </div>
  </div>
</Notice>

<style>
  .row {
    flex-wrap: wrap;
  }
  button {
    max-width: 100%;
  }
</style>

<!-- @component What speaks against a chip's label, if anything does, and the ways to settle it. -->
<script lang="ts">
  import type { ChipDetails } from '../../src-preload/contract/chips.ts';
  import { percent } from '../../src-preload/shared/words.ts';
  import Notice from '../components/Notice.svelte';
  import { api } from '../core/api.ts';
  import { browsing } from '../core/browsing.svelte.ts';
  import { classes } from '../core/classes.svelte.ts';
  import { query } from '../core/query.svelte.ts';
  import { isInDialog } from '../core/shortcuts.svelte.ts';
  import { change } from '../labelling/commands.ts';

  let { chip }: { chip: ChipDetails } = $props();

  const { id, claims, answer, flag } = $derived(chip);

  const inWorkspace = !isInDialog();
  const discovery = query(() => (inWorkspace && browsing().checking ? api.discovery.groups({}) : undefined));
  const doubt = $derived(discovery.value?.doubted.find((one) => one.id === id));
  const neighbours = $derived(classes.byId.get(doubt?.classId ?? NaN)?.name);
  const predicted = $derived(flag === 'disagreeing' && answer);
  const rivals = $derived(
    new Set([neighbours ?? [], flag ? claims.map(({ name }) => name) : [], predicted ? predicted.best : []].flat()),
  );
</script>

{#if flag ?? doubt}
  <Notice tone="warn">
    <div class="stack small">
      {#if doubt}<p>
          The chips most like this one are {neighbours ? 'labelled' : 'marked'}
          <strong>{neighbours ?? 'not a target'}</strong>.
        </p>{/if}
      {#each flag ? claims : [] as { name, source }, index (index)}
        <p>The same pixels came as <strong>{name}</strong> in {source}</p>
      {/each}
      {#if predicted}
        <p>The model predicts <strong>{predicted.best}</strong>, with confidence {percent(predicted.confidence, 0)}.</p>
      {/if}
      <div class="row">
        {#if chip.decision !== 'open'}
          <button type="button" title="Keep the label (K)" onclick={() => change([id], { kind: 'confirm' })}>
            Keep
          </button>
        {/if}
        {#if doubt?.classId === null}
          <button type="button" onclick={() => change([id], { kind: 'mark', decision: 'not-target' })}>
            Not a target
          </button>
        {/if}
        {#each rivals as name (name)}
          <button type="button" onclick={() => change([id], { kind: 'label', name })}>
            <span class="truncate">Use {name}</span>
          </button>
        {/each}
      </div>
    </div>
  </Notice>
{/if}

<style>
  .row {
    flex-wrap: wrap;
  }
  button {
    max-width: 100%;
  }
</style>

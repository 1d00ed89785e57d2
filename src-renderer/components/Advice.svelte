<!-- @component Why the live model's answers for some chips or targets may not be as good as its review says. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api } from '../core/api.ts';
  import { query } from '../core/query.svelte.ts';
  import { status } from '../core/status.svelte.ts';
  import Notice from './Notice.svelte';

  /** It looks at pixels, so it asks again only for another `subject` or model, or once a job has brought new answers. */
  let { subject, list }: { subject: unknown; list: () => number[] | Promise<number[]> } = $props();

  const about = $derived(JSON.stringify([subject, status.project?.live?.version]));
  const isIdle = $derived(status.jobs.length === 0);
  const asked = query<{ about: string; sentences: string[] }>(
    async (last) => {
      const wanted = about;
      if (!isIdle) return last ?? { about: wanted, sentences: [] };
      return { about: wanted, sentences: await api.models.advice({ ids: await untrack(list) }) };
    },
    { follows: 'nothing' },
  );
  let isOpen = $state(false);
  let dismissed = $state<string>();
  const sentences = $derived(asked.value?.about === about && dismissed !== about ? asked.value.sentences : []);
</script>

{#if sentences.length > 0}
  <div class="advice small" role="status">
    <Notice tone="warn">
      <div class="parts">
        <div class={['text', { brief: !isOpen }]}>
          {#each isOpen ? sentences : sentences.slice(0, 1) as sentence (sentence)}<p>{sentence}</p>{/each}
        </div>
        <div class="row">
          <button class="quiet accent" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
            {isOpen ? 'Less' : sentences.length > 1 ? `Read all ${sentences.length}` : 'More'}
          </button>
          <button class="quiet" onclick={() => (dismissed = about)}>Hide</button>
        </div>
      </div>
    </Notice>
  </div>
{/if}

<style>
  .advice {
    flex: none;
    padding: 8px 10px;
    border-top: 1px solid var(--line);
  }
  /* The buttons stand beside the text where there is room. */
  .parts {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    column-gap: 16px;
  }
  .text {
    flex: 1 1 400px;
  }
  p + p {
    margin-top: 6px;
  }
  /* It must leave room for the list that it is about. */
  .brief p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  button {
    height: 20px;
    margin-left: -4px;
    padding: 0 4px;
  }
</style>
